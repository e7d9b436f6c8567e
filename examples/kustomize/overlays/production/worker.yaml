apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
  # kustomize 4 drops this when it patches the object, and kustomize 5 keeps it. The fix is to delete it.
  creationTimestamp: null
spec:
  selector:
    matchLabels:
      app: worker
  template:
    metadata:
      labels:
        app: worker
    spec:
      containers:
        - name: worker
          image: busybox:1.37
