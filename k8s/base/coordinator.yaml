apiVersion: apps/v1
kind: Deployment
metadata:
  name: coordinator
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/component: coordinator
  template:
    metadata:
      labels:
        app.kubernetes.io/component: coordinator
    spec:
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/component: coordinator
      containers:
        - name: sweepyard
          image: sweepyard:0.1.0
          args: [serve, --roles, coordinator]
          ports:
            - {name: http, containerPort: 7733}
          env:
            - {name: SWEEPYARD_PORT, value: "7733"}
            - {name: JAVA_OPTS, value: "-XX:MaxRAMPercentage=70"}
            - name: SWEEPYARD_TOKEN
              valueFrom:
                secretKeyRef: {name: sweepyard, key: SWEEPYARD_TOKEN}
            - name: SWEEPYARD_READER_PASSWORD
              valueFrom:
                secretKeyRef: {name: sweepyard, key: SWEEPYARD_READER_PASSWORD}
          # The limit is for reading a large upload.
          resources:
            requests: {cpu: 250m, memory: 1Gi, ephemeral-storage: 1Gi}
            limits: {memory: 4Gi}
          volumeMounts:
            - {name: models, mountPath: /var/lib/sweepyard/models}
      volumes:
        - name: models
          persistentVolumeClaim: {claimName: models}
---
apiVersion: v1
kind: Service
metadata:
  name: sweepyard
spec:
  selector:
    app.kubernetes.io/component: coordinator
  ports:
    - {name: http, port: 7733, targetPort: http}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: coordinator
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: coordinator
