# The coordinator and the reducer from the native image.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
patches:
  - target: {kind: Deployment, name: coordinator|reducer}
    patch: |-
      - {op: replace, path: /spec/template/spec/containers/0/image, value: "sweepyard-native:0.1.0"}
