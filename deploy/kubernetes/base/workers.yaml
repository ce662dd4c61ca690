apiVersion: apps/v1
kind: Deployment
metadata:
  name: workers
spec:
  # No `replicas`, so that applying this again undoes no scaling.
  selector:
    matchLabels: {app.kubernetes.io/component: worker}
  strategy:
    rollingUpdate: {maxSurge: 0, maxUnavailable: 50%}
  template:
    metadata:
      labels: {app.kubernetes.io/component: worker}
      annotations:
        cluster-autoscaler.kubernetes.io/safe-to-evict: "true"
    spec:
      # On SIGTERM a worker sends what it has finished and hands the rest back, within 5 seconds.
      terminationGracePeriodSeconds: 15
      # The pod's first process then reaps what engines and builds leave behind.
      shareProcessNamespace: true
      automountServiceAccountToken: false
      enableServiceLinks: false
      tolerations:
        - {key: cloud.google.com/gke-spot, operator: Exists, effect: NoSchedule}
        - {key: kubernetes.azure.com/scalesetpriority, value: spot, effect: NoSchedule}
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              preference:
                matchExpressions: [{key: cloud.google.com/gke-spot, operator: Exists}]
            - weight: 100
              preference:
                matchExpressions: [{key: kubernetes.azure.com/scalesetpriority, operator: In, values: [spot]}]
            - weight: 100
              preference:
                matchExpressions: [{key: eks.amazonaws.com/capacityType, operator: In, values: [SPOT]}]
            - weight: 100
              preference:
                matchExpressions: [{key: karpenter.sh/capacity-type, operator: In, values: [spot]}]
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: worker
          image: rokade
          args: [worker]
          env:
            - {name: ROKADE_JOIN_FILE, value: /join/workers}
            - {name: ROKADE_LOG_FORMAT, value: json}
          # The worker takes its cores and its memory from these limits. With equal requests of whole
          # cores, a kubelet's static CPU policy gives it cores of its own, which timed games need.
          resources:
            requests: {cpu: "2", memory: 1Gi}
            limits: {cpu: "2", memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: join, mountPath: /join, readOnly: true}
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
      volumes:
        # Pods wait for this secret, and read it again whenever they reconnect.
        - name: join
          secret: {secretName: join, defaultMode: 0440}
        - {name: data, emptyDir: {}}
        - {name: tmp, emptyDir: {}}
