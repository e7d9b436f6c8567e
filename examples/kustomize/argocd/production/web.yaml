apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: web-production
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://github.com/acme/infrastructure.git
    targetRevision: main
    path: overlays/production
  destination:
    name: production
