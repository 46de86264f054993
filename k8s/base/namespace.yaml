apiVersion: v1
kind: Namespace
metadata:
  name: sweepyard
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
---
# No role needs the Kubernetes API.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: sweepyard
automountServiceAccountToken: false
