{{- if not (.Values.fingerprintKey).existingSecret }}
{{- $name := include "driftbot.fingerprintSecret" . }}
{{- $key := include "driftbot.fingerprintSecretKey" . }}
{{- /* An upgrade reads the key back, and an uninstall leaves it, since the issues' ticks rest on it. */}}
{{- $stored := dig "data" $key "" (lookup "v1" "Secret" .Release.Namespace $name | default dict) }}
apiVersion: v1
kind: Secret
{{ include "driftbot.metadata" (dict "root" . "name" $name "annotations" (dict "helm.sh/resource-policy" "keep")) }}
data:
  {{ quote $key }}: {{ $stored | default (randAlphaNum 48 | b64enc) | quote }}
{{- end }}
