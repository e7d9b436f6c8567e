namespace: production
resources:
  - ../../base
  - worker.yaml
patches:
  - path: replicas.yaml
