# Kustomize adds a hash to the name of the settings, and must do so in KEDA's reference to them too.
nameReference:
  - kind: ConfigMap
    fieldSpecs:
      - {kind: TriggerAuthentication, path: spec/configMapTargetRef/name}
