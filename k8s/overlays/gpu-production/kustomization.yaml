# GPU workers, scaled from zero, on a PostgreSQL, a Kafka and an S3 bucket of yours. Replace each example.invalid.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: sweepyard
resources:
  - ../../base
  - network.yaml
components:
  - ../../components/autoscaling
  # - ../../components/native
images:
  - {name: sweepyard, newName: registry.example.invalid/sweepyard}
  - {name: sweepyard-cuda, newName: registry.example.invalid/sweepyard-cuda}
  - {name: sweepyard-native, newName: registry.example.invalid/sweepyard-native}
configMapGenerator:
  - name: settings
    behavior: merge
    literals:
      - DATABASE_HOST=postgres.example.invalid
      - DATABASE_SSLMODE=require
      - KAFKA_BOOTSTRAP_SERVERS=kafka.example.invalid:9093
      - KAFKA_SECURITY_PROTOCOL=SASL_SSL
      - KAFKA_SASL_MECHANISM=SCRAM-SHA-512
      - SWEEPYARD_ARTIFACTS=s3://example.invalid/sweepyard
      - AWS_REGION=us-east-1
patches:
  - path: gpu.yaml
