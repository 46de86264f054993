apiVersion: apps/v1
kind: Deployment
metadata:
  name: reducer
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: reducer
  template:
    metadata:
      labels:
        app.kubernetes.io/component: reducer
    spec:
      containers:
        - name: sweepyard
          image: sweepyard:0.1.0
          args: [serve, --roles, reducer]
          ports:
            - {name: http, containerPort: 7734}
          env:
            - {name: SWEEPYARD_MONITOR_PORT, value: "7734"}
            - {name: JAVA_OPTS, value: "-XX:MaxRAMPercentage=70"}
          resources:
            requests: {cpu: 100m, memory: 512Mi}
            limits: {memory: 4Gi}
