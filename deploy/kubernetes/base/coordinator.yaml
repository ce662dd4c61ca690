apiVersion: v1
kind: Service
metadata:
  name: coordinator
spec:
  selector: {app.kubernetes.io/component: coordinator}
  ports:
    - {name: grpc, port: 7433, targetPort: grpc}
    - {name: pages, port: 7480, targetPort: pages}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: coordinator
spec:
  # One process owns the database. Workers play on while it restarts.
  replicas: 1
  serviceName: coordinator
  selector:
    matchLabels: {app.kubernetes.io/component: coordinator}
  template:
    metadata:
      labels: {app.kubernetes.io/component: coordinator}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: coordinator
          image: rokade
          args: [serve]
          env:
            - {name: ROKADE_PUBLIC_HOST, value: coordinator}
            - {name: ROKADE_JOIN_FILE, value: /data/join}
            # The kubelet's probes speak no TLS.
            - {name: ROKADE_HEALTH, value: "0.0.0.0:7434"}
            - {name: ROKADE_HTTP, value: "0.0.0.0:7480"}
            - {name: ROKADE_LOG_FORMAT, value: json}
            # For commands run in this pod, which then leave the games to the workers.
            - {name: ROKADE_SERVER, value: "https://127.0.0.1:7433"}
          envFrom:
            # Further settings, such as ROKADE_WEBHOOK.
            - secretRef: {name: coordinator, optional: true}
          ports:
            - {name: grpc, containerPort: 7433}
            - {name: health, containerPort: 7434}
            - {name: pages, containerPort: 7480}
          # Leaves ten minutes for a migration of the database.
          startupProbe:
            grpc: {port: 7434}
            periodSeconds: 2
            failureThreshold: 300
          readinessProbe:
            grpc: {port: 7434}
            timeoutSeconds: 5
          livenessProbe:
            grpc: {port: 7434}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: {cpu: 500m, memory: 512Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {}}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        # SQLite needs a block device, not NFS. A million games take about 1 GB.
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 20Gi}
