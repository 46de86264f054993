apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec:
  # No replicas here, or each apply would undo the autoscaler's choice.
  strategy:
    # A new pod may need the card that an old one holds.
    rollingUpdate: {maxSurge: 0, maxUnavailable: 100%}
  selector:
    matchLabels:
      app.kubernetes.io/component: worker
  template:
    metadata:
      labels:
        app.kubernetes.io/component: worker
    spec:
      # Longer than SWEEPYARD_GRACE, in which a worker saves its run.
      terminationGracePeriodSeconds: 120
      containers:
        - name: sweepyard
          image: sweepyard:0.1.0
          args: [worker]
          ports:
            - {name: http, containerPort: 7734}
          env:
            - {name: SWEEPYARD_MONITOR_PORT, value: "7734"}
            - {name: SWEEPYARD_GRACE, value: 100s}
            - {name: DJL_CACHE_DIR, value: /var/lib/sweepyard/home/djl}
          # Tensors live outside the Java heap, which keeps its default: a quarter of the limit.
          resources:
            requests: {cpu: "1", memory: 4Gi, ephemeral-storage: 2Gi}
            limits: {memory: 8Gi}
          volumeMounts:
            - {name: models, mountPath: /var/lib/sweepyard/models}
      volumes:
        - name: models
          persistentVolumeClaim: {claimName: models}
