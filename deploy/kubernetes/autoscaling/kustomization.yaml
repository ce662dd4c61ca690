apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: rokade
resources:
  - ../base
  - autoscaler.yaml
  - network-policy.yaml
patches:
  - path: scraping.yaml
