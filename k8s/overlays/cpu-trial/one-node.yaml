# Small clusters seldom have volumes that several nodes can mount, so the roles stay together and share ordinary ones.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: every-role
spec:
  template:
    spec:
      affinity:
        podAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels:
                  app.kubernetes.io/name: sweepyard
      containers:
        - name: sweepyard
          volumeMounts:
            - {name: artifacts, mountPath: /var/lib/sweepyard/artifacts}
      volumes:
        - name: artifacts
          persistentVolumeClaim: {claimName: artifacts}
