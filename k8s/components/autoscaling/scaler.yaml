apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: worker
spec:
  scaleTargetRef: {name: worker}
  minReplicaCount: 0
  maxReplicaCount: 8
  pollingInterval: 10
  cooldownPeriod: 300
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        # Kubernetes may remove a busy pod, whose run must then move. So a short dip removes none.
        scaleDown: {stabilizationWindowSeconds: 300}
  triggers:
    - type: postgresql
      authenticationRef: {name: reader}
      metadata:
        query: select coalesce(sum(demand), 0) from results.demand
        targetQueryValue: "1"
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: reader
spec:
  configMapTargetRef:
    - {parameter: host, name: settings, key: DATABASE_HOST}
    - {parameter: port, name: settings, key: DATABASE_PORT}
    - {parameter: dbName, name: settings, key: DATABASE_NAME}
    - {parameter: sslmode, name: settings, key: DATABASE_SSLMODE}
    - {parameter: userName, name: settings, key: SWEEPYARD_READER_USER}
  secretTargetRef:
    - {parameter: password, name: sweepyard, key: SWEEPYARD_READER_PASSWORD}
