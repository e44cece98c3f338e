{{- $ingress := .Values.serve.ingress }}
{{- if $ingress.enabled }}
apiVersion: networking.k8s.io/v1
kind: Ingress
{{ include "driftbot.metadata" (dict "root" . "annotations" $ingress.annotations) }}
spec:
  {{- with $ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with $ingress.tlsSecret }}
  tls: [{hosts: [{{ quote $ingress.host }}], secretName: {{ quote . }}}]
  {{- end }}
  rules:
    - host: {{ quote $ingress.host }}
      http:
        paths:
          {{- /* /metrics names repositories and targets, so it stays inside. */}}
          - path: /webhook
            pathType: Exact
            backend:
              service: {name: {{ include "driftbot.fullname" . | quote }}, port: {name: http}}
{{- end }}
