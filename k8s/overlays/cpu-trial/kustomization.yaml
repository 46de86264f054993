# Everything in one namespace, training on the CPU: for trying Sweepyard on kind, minikube or any small cluster.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: sweepyard
resources:
  - ../../base
  - postgres.yaml
  - kafka.yaml
  - artifacts.yaml
  - network.yaml
replicas:
  - {name: coordinator, count: 1}
configMapGenerator:
  - name: settings
    behavior: merge
    literals:
      # With its namespace, so that KEDA finds it from another.
      - DATABASE_HOST=postgres.sweepyard.svc
      - DATABASE_SSLMODE=disable
      - KAFKA_BOOTSTRAP_SERVERS=kafka:9092
      - SWEEPYARD_ARTIFACTS=/var/lib/sweepyard/artifacts
patches:
  - path: one-node.yaml
    target: {kind: Deployment}
  - target: {kind: PersistentVolumeClaim, name: models}
    patch: |-
      - {op: replace, path: /spec/accessModes, value: [ReadWriteOnce]}
      - {op: replace, path: /spec/resources/requests/storage, value: 10Gi}
