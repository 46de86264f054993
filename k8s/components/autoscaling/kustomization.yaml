# One worker pod for each job that runs or could start now. Needs KEDA.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - scaler.yaml
configurations:
  - references.yaml
