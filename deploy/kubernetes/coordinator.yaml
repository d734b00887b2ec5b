apiVersion: apps/v1
kind: Deployment
metadata:
  name: coordinator
spec:
  replicas: 2
  selector:
    matchLabels: &labels
      app.kubernetes.io/name: bismar
      app.kubernetes.io/component: coordinator
  template:
    metadata:
      labels: *labels
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: *labels
      containers:
        - name: coordinator
          image: bismar
          args: [serve, --listen, "0.0.0.0:7420", --token-file, /secrets/token, --log-format, json]
          env:
            - name: BISMAR_DB
              valueFrom:
                secretKeyRef: {name: coordinator, key: database}
          ports:
            - {name: bismar, containerPort: 7420}
          # /healthz asks the database. Losing that takes a replica out of service, and restarts nothing.
          readinessProbe:
            httpGet: {path: /healthz, port: bismar}
            periodSeconds: 5
            timeoutSeconds: 3
          startupProbe:
            tcpSocket: {port: bismar}
            periodSeconds: 2
            failureThreshold: 150
          livenessProbe:
            tcpSocket: {port: bismar}
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: secrets, mountPath: /secrets, readOnly: true}
      volumes:
        - name: secrets
          secret:
            secretName: coordinator
            items: [{key: token, path: token}]
---
apiVersion: v1
kind: Service
metadata:
  name: coordinator
spec:
  selector:
    app.kubernetes.io/name: bismar
    app.kubernetes.io/component: coordinator
  ports:
    - {name: bismar, port: 7420, targetPort: bismar}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: coordinator
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: bismar
      app.kubernetes.io/component: coordinator
