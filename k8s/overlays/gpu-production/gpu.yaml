apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec:
  template:
    spec:
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      containers:
        - name: sweepyard
          image: sweepyard-cuda:0.1.0
          # The storage is for the current run's checkpoints, on their way to and from S3.
          resources:
            requests: {cpu: "3", memory: 12Gi, ephemeral-storage: 30Gi}
            limits: {memory: 24Gi, nvidia.com/gpu: 1}
