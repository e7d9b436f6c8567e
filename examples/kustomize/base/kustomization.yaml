resources:
  - deployment.yaml
  - service.yaml
configMapGenerator:
  - name: web
    literals:
      - LOG_LEVEL=info
