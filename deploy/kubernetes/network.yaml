# The coordinator serves plain HTTP, so only the workers may reach it. `kubectl port-forward` still can.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: coordinator
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: bismar
      app.kubernetes.io/component: coordinator
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: bismar
              app.kubernetes.io/component: worker
      ports:
        - {port: bismar}
