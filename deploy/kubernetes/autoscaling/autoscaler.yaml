# Needs an adapter that serves Prometheus's metrics as external ones, such as prometheus-adapter
# with this rule:
#
#   externalRules:
#     - seriesQuery: rokade_queued_pairs
#       resources: {overrides: {namespace: {resource: namespace}}}
#       metricsQuery: max(<<.Series>>{<<.LabelMatchers>>})
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: workers
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: workers}
  minReplicas: 1
  maxReplicas: 50
  metrics:
    - type: External
      external:
        metric: {name: rokade_queued_pairs}
        # One worker for this many pairs: about an hour of its two cores at 10+0.1.
        target: {type: AverageValue, averageValue: "120"}
  behavior:
    scaleDown:
      # A worker that goes loses its games in progress, and a test's estimate wanders.
      stabilizationWindowSeconds: 600
