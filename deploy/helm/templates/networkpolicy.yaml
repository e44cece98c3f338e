{{- if .Values.networkPolicy.enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "driftbot.metadata" (dict "root" .) }}
spec:
  podSelector:
    matchLabels: {{- include "driftbot.selectorLabels" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  {{- with and (eq .Values.mode "serve") .Values.networkPolicy.ingressFrom }}
  ingress:
    - ports: [{port: http, protocol: TCP}]
      from: {{- toYaml . | nindent 8 }}
  {{- end }}
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    {{- with .Values.networkPolicy.egress }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end }}
