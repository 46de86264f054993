# The three roles. An overlay says where PostgreSQL, Kafka and the artifacts are.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: sweepyard
resources:
  - namespace.yaml
  - coordinator.yaml
  - reducer.yaml
  - worker.yaml
  - models.yaml
  - network.yaml
patches:
  - path: every-role.yaml
    target: {kind: Deployment}
configMapGenerator:
  - name: settings
    literals:
      - DATABASE_PORT=5432
      - DATABASE_NAME=sweepyard
      - QUARKUS_DATASOURCE_USERNAME=sweepyard
      - SWEEPYARD_READER_USER=sweepyard_reader
      - SWEEPYARD_HOST=0.0.0.0
      - SWEEPYARD_HOME=/var/lib/sweepyard/home
      - SWEEPYARD_MODEL_ROOT=/var/lib/sweepyard/models/folders
      - HF_HOME=/var/lib/sweepyard/models/huggingface
      - OPT_OUT_TRACKING=true
      - AWS_EC2_METADATA_DISABLED=true
