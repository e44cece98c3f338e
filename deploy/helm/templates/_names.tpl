{{/* A CronJob's name may have 52 characters, and "-commands" takes nine. */}}
{{- define "driftbot.fullname" -}}
{{- $name := ternary .Release.Name (printf "%s-%s" .Release.Name .Chart.Name) (contains .Chart.Name .Release.Name) }}
{{- .Values.fullnameOverride | default $name | trunc 43 | trimSuffix "-" }}
{{- end }}

{{- define "driftbot.selectorLabels" -}}
app.kubernetes.io/name: {{ .Chart.Name }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "driftbot.labels" -}}
{{ include "driftbot.selectorLabels" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end }}

{{/* Takes root, and optionally name, labels and annotations. */}}
{{- define "driftbot.metadata" -}}
metadata:
  name: {{ .name | default (include "driftbot.fullname" .root) | quote }}
  namespace: {{ .root.Release.Namespace | quote }}
  labels: {{- merge (include "driftbot.labels" .root | fromYaml) (.labels | default dict) | toYaml | nindent 4 }}
  {{- with .annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}

{{- define "driftbot.serviceAccountName" -}}
{{ .Values.serviceAccount.name | default (ternary (include "driftbot.fullname" .) "default" .Values.serviceAccount.create) }}
{{- end }}

{{/* Where the fingerprint key is. After `helm upgrade --reuse-values` the values may lack it. */}}
{{- define "driftbot.fingerprintSecret" -}}
{{ (.Values.fingerprintKey).existingSecret | default (printf "%s-fingerprint" (include "driftbot.fullname" .)) }}
{{- end }}

{{- define "driftbot.fingerprintSecretKey" -}}
{{ (.Values.fingerprintKey).secretKey | default "key" }}
{{- end }}

{{- define "driftbot.image" -}}
{{- with .Values.image }}
{{- if .digest }}{{ .repository }}@{{ .digest }}{{ else }}{{ .repository }}:{{ .tag | default $.Chart.AppVersion }}{{ end }}
{{- end }}
{{- end }}
