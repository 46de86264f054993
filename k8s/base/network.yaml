# Everything is closed but what the policies here and in the overlay open.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: only-dns
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
  egress:
    - ports:
        - {port: 53, protocol: UDP}
        - {port: 53, protocol: TCP}
---
# The API, health and metrics, for namespaces with this label: an ingress controller's, Prometheus's, a client's.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: from-clients
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: sweepyard
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector:
            matchLabels:
              sweepyard-client: "true"
      ports:
        - port: http
---
# The model hub, S3 and translation. Link-local addresses are where clouds serve a node's credentials.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-https
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: sweepyard
  policyTypes: [Egress]
  egress:
    - to:
        - ipBlock: {cidr: 0.0.0.0/0, except: [169.254.0.0/16]}
      ports:
        - port: 443
