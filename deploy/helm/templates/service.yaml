{{- if eq .Values.mode "serve" }}
apiVersion: v1
kind: Service
{{ include "driftbot.metadata" (dict "root" . "annotations" .Values.serve.service.annotations) }}
spec:
  type: {{ .Values.serve.service.type }}
  selector:
    {{- include "driftbot.selectorLabels" . | nindent 4 }}
    app.kubernetes.io/component: serve
  ports: [{name: http, port: {{ int .Values.serve.service.port }}, targetPort: http}]
{{- end }}
