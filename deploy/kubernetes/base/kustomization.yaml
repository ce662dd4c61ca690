apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: rokade
labels:
  - pairs: {app.kubernetes.io/name: rokade}
    includeSelectors: true
resources:
  - namespace.yaml
  - coordinator.yaml
  - workers.yaml
images:
  - name: rokade
    newTag: 0.2.0
