{{- if eq .Values.mode "serve" }}
{{- $webhook := .Values.serve.webhook }}
{{- $serve := dict "root" . "name" "serve" "writable" (list "cache")
      "mounts" (list "config" "forges" "fingerprint" (and .Values.notifications "notifications") (and $webhook.existingSecret "webhook"))
      "args" (list "--listen=:8080" "--cache-dir=/run/driftbot/cache/serve" (printf "--jobs=%d" (int .Values.scan.jobs))
        (printf "--poll=%ds" (int .Values.serve.pollSeconds)) (printf "--run-at-start=%t" .Values.serve.runAtStart)) }}
apiVersion: apps/v1
kind: Deployment
{{ include "driftbot.metadata" (dict "root" .) }}
spec:
  {{- /* Each issue has one writer, during an upgrade too. */}}
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {{- include "driftbot.selectorLabels" . | nindent 6 }}
  template:
    {{- include "driftbot.pod" (dict "root" . "component" "serve") | nindent 4 }}
      {{- /* The pause container then reaps the processes that a plan orphans. */}}
      shareProcessNamespace: true
      containers:
        - {{ include "driftbot.container" $serve | indent 10 | trim }}
          ports: [{name: http, containerPort: 8080}]
          livenessProbe: {httpGet: {path: /healthz, port: http}, timeoutSeconds: 5, failureThreshold: 6}
          readinessProbe: {httpGet: {path: /readyz, port: http}, timeoutSeconds: 5}
      volumes:
        {{- include "driftbot.volumes" (dict "root" . "persistent" true "scratch" (list "serve-tmp")) | nindent 8 }}
        {{- with $webhook.existingSecret }}
        - name: webhook
          secret: {secretName: {{ quote . }}, items: [{key: {{ quote $webhook.secretKey }}, path: secret}]}
        {{- end }}
{{- end }}
