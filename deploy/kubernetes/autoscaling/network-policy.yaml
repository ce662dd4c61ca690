apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: coordinator
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: rokade, app.kubernetes.io/component: coordinator}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: grpc}, {port: health}]
    - ports: [{port: pages}]
      from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
