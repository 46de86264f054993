apiVersion: v1
kind: Namespace
metadata:
  name: sweepyard
  labels:
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
---
# It has no rights in the cluster. A cloud identity for S3 can be bound to it.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: sweepyard
automountServiceAccountToken: false
