{{- range list "remade" "replaced" "argo" "impostor" "patched" "declared" "queue" "orphan" "nanny" "shared" "words" "reordered" "unlimited" "ported" "injected" "mirrored" }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ . }}
  {{- if eq . "injected" }}
  annotations: {sidecar.jaegertracing.io/inject: "true"}
  {{- end }}
spec:
  replicas: 1
  selector: {matchLabels: {app: {{ . }}}}
  template:
    metadata: {labels: {app: {{ . }}}}
    spec:
      initContainers: [{name: migrate, image: "web:1.0"}, {name: warm, image: "web:1.0"}]
      containers:
        - name: web
          image: web:1.0
          ports: [{name: http, containerPort: 80}]
          resources: {limits: {cpu: 1}}
          env: [{name: ADMIN_GROUP, value: canarygroup}, {name: LICENSE_TYPE, value: canarytype}, {name: SMTP_MODE, value: canarymode}]
{{- end }}
---
{apiVersion: v1, kind: Secret, metadata: {name: serving-cert}}
---
{apiVersion: v1, kind: Secret, metadata: {name: trust-bundle}, stringData: {ca.crt: "", name: bundle}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: trust-bundle}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: flags}, data: {read-only: "", level: "3"}}
---
{apiVersion: example.test/v1, kind: Gizmo, metadata: {name: main}, spec: {size: 1, public: false}}
{{- range list "injected" "pinned" }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: {{ . }}
  {{- if eq . "injected" }}
  annotations: {cert-manager.io/inject-ca-from: default/serving-cert}
  {{- end }}
webhooks:
  - name: gadgets.example.test
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig: {service: {name: hook, namespace: default}, caBundle: b2xk}
    rules: [{apiGroups: [example.test], apiVersions: [v1], operations: [CREATE], resources: [gadgets]}]
{{- end }}
