apiVersion: example.test/v1
kind: Widget
metadata: {name: main}
spec: {size: 3, misspelt: true}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: operator
  creationTimestamp: null
spec:
  replicas: 1
  selector: {matchLabels: {app: operator}}
  template:
    metadata: {labels: {app: operator}, annotations: {}}
    spec:
      hostNetwork: false
      securityContext: {}
      tolerations: []
      containers:
        - name: operator
          image: operator:2.10
          args: [--leader-elect]
          misspelt: true
          ports: [{containerPort: 9443}, {containerPort: 53, protocol: UDP}, {containerPort: 53}]
          env: [{name: EMPTY, value: ""}, {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
          resources: {requests: {cpu: "0.5", memory: 1024Mi}, limits: {cpu: 1, memory: 1.5Gi}}
          readinessProbe: {httpGet: {port: 9443}, initialDelaySeconds: 0}
          volumeMounts: [{name: scratch, mountPath: /tmp}, {name: scratch, mountPath: /cache, readOnly: false}]
      volumes: [{name: scratch, emptyDir: {}}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: operator}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: operator}
  minReplicas: 3
  maxReplicas: 5
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: operator, namespace: {{ .Release.Namespace }}}
webhooks:
  - name: gadgets.example.test
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig: {service: {name: operator, namespace: {{ .Release.Namespace }}}, caBundle: ""}
    rules: [{apiGroups: [example.test], apiVersions: [v1], operations: [CREATE], resources: [gadgets]}]
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: migration
  annotations: {helm.sh/hook: pre-install, helm.sh/hook-delete-policy: hook-succeeded}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: kept-hook
  annotations: {helm.sh/hook: post-install}
