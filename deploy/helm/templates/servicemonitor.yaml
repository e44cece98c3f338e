{{- if .Values.serve.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "driftbot.metadata" (dict "root" . "labels" .Values.serve.serviceMonitor.labels) }}
spec:
  selector:
    matchLabels: {{- include "driftbot.selectorLabels" . | nindent 6 }}
  endpoints: [{port: http, path: /metrics, interval: {{ quote .Values.serve.serviceMonitor.interval }}}]
{{- end }}
