apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec:
  selector:
    matchLabels: &labels
      app.kubernetes.io/name: bismar
      app.kubernetes.io/component: worker
  template:
    metadata:
      labels: *labels
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # SIGTERM hands leases back within a few seconds.
      terminationGracePeriodSeconds: 15
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        # A worker opens no port, so it has no probe: one that stops making progress loses its leases.
        - name: worker
          image: bismar
          args:
            - worker
            - --server=http://coordinator:7420
            - --token-file=/secrets/token
            - --spool=/spool
            - --cache=/builds
            - --log-format=json
            # Outside engines: run those that a token sends, or list one that you have added to the image.
            # Either way, raise the memory below by that of two engines for each CPU.
            # - --allow-programs-from=alice
            # - --engine=mine=/engines/my-engine
          env:
            # A fit keeps its positions in a temporary file.
            - {name: TMPDIR, value: /spool}
          resources:
            # The CPU limit sets the number of threads.
            requests: {cpu: "4", memory: 512Mi}
            limits: {cpu: "4", memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: secrets, mountPath: /secrets, readOnly: true}
            - {name: spool, mountPath: /spool}
            - {name: builds, mountPath: /builds}
      volumes:
        - name: secrets
          secret: {secretName: worker}
        - name: spool
          emptyDir: {}
        - name: builds
          emptyDir: {}
---
# A worker with tickets uses all its CPU and one without uses none, so CPU use tracks the queue.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: worker
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: worker}
  minReplicas: 1
  maxReplicas: 50
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 70}
  behavior:
    scaleDown:
      stabilizationWindowSeconds: 120
