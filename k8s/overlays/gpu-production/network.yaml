# A policy cannot name a host. Add `to` with your servers' addresses to narrow this.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-services
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: sweepyard
  policyTypes: [Egress]
  egress:
    - ports:
        - port: 5432
        - port: 9093
