# Needs a PostgreSQL database and two secrets, which docs/deploy.md creates.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: bismar
resources:
  - coordinator.yaml
  - network.yaml
  - worker.yaml
images:
  # Point this at the registry that holds your build of deploy/Dockerfile.
  - name: bismar
    newName: bismar
    newTag: 0.1.0
