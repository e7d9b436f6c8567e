namespace: staging
resources:
  - ../../base
