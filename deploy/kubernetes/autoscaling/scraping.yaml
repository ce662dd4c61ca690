# Opens the pages and /metrics without a token or TLS. The network policy limits who reaches them.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: coordinator
spec:
  template:
    metadata:
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "7480"
    spec:
      containers:
        - name: coordinator
          env:
            - {name: ROKADE_HTTP_PUBLIC, value: "true"}
