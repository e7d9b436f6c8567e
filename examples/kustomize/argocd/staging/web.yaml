apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: web-staging
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://github.com/acme/infrastructure.git
    targetRevision: main
    path: overlays/staging
  destination:
    name: staging
