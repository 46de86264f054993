# The hub's cache and the operator's model folders. A new worker pod downloads nothing that another has.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: models
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests: {storage: 50Gi}
