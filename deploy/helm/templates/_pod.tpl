{{/* A pod's template, less its containers and volumes. Takes root and component. */}}
{{- define "driftbot.pod" -}}
{{- $values := .root.Values -}}
{{- $labels := set (include "driftbot.labels" .root | fromYaml) "app.kubernetes.io/component" .component -}}
metadata:
  labels: {{- merge $labels $values.podLabels | toYaml | nindent 4 }}
  annotations: {{- merge (dict "checksum/config" (include "driftbot.operatorFile" .root | sha256sum)) $values.podAnnotations | toYaml | nindent 4 }}
spec:
  serviceAccountName: {{ include "driftbot.serviceAccountName" .root | quote }}
  automountServiceAccountToken: {{ or $values.serviceAccount.automountToken $values.rbac.clusterObjects (not (empty $values.rbac.namespaces)) }}
  {{- /* A Service called driftbot would set DRIFTBOT_* variables. */}}
  enableServiceLinks: false
  securityContext: {{- toYaml $values.podSecurityContext | nindent 4 }}
  {{- with $values.image.pullSecrets }}
  imagePullSecrets:
    {{- range . }}
    - name: {{ quote . }}
    {{- end }}
  {{- end }}
  {{- range $key, $value := pick $values "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
  {{- if $value }}
  {{ $key }}: {{- toYaml $value | nindent 4 }}
  {{- end }}
  {{- end }}
{{- end }}

{{/*
A container. Takes root, name (which is also its command), args, and mounts: the volumes that it
may read. It writes to writable, and to a /tmp of its own, which is also its home and working folder,
so that nothing a scan leaves behind can be a later container's Git settings.
*/}}
{{- define "driftbot.container" -}}
{{- $values := .root.Values -}}
{{- $scans := has .name (list "scan" "serve") -}}
{{- $own := ternary $values.scan (get $values .name) $scans -}}
{{- $ca := $values.customCA.existingConfigMap -}}
name: {{ .name }}
image: {{ include "driftbot.image" .root | quote }}
imagePullPolicy: {{ $values.image.pullPolicy }}
command: [driftbot, {{ .name }}]
args: {{ toJson .args }}
workingDir: /tmp
env:
  - {name: HOME, value: /tmp}
  - {name: DRIFTBOT_CONFIG, value: /run/driftbot/{{ ternary "scan-config" "config" (eq .name "scan") }}/operator.yaml}
  - {name: DRIFTBOT_LOG_FORMAT, value: {{ $values.logFormat }}}
  - {name: DRIFTBOT_LOG_LEVEL, value: {{ $values.logLevel }}}
  {{- if has "webhook" .mounts }}
  - {name: DRIFTBOT_WEBHOOK_SECRET_FILE, value: /run/driftbot/webhook/secret}
  {{- end }}
  {{- if has "fingerprint" .mounts }}
  - {name: DRIFTBOT_FINGERPRINT_KEY_FILE, value: /run/driftbot/fingerprint/key}
  {{- end }}
  {{- if $ca }}
  {{- /* Go, OpenSSL and Debian's Git still read /etc/ssl/certs, so these add to the image's authorities. */}}
  - {name: SSL_CERT_FILE, value: /run/driftbot/ca/ca.crt}
  - {name: GIT_SSL_CAINFO, value: /run/driftbot/ca/ca.crt}
  {{- end }}
  {{- with concat $values.extraEnv ($own.extraEnv | default list) }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- with $own.extraEnvFrom }}
envFrom: {{- toYaml . | nindent 2 }}
{{- end }}
volumeMounts:
  - {name: {{ .name }}-tmp, mountPath: /tmp}
  {{- range .writable }}
  - {name: {{ . }}, mountPath: /run/driftbot/{{ . }}}
  {{- end }}
  {{- range append .mounts (and $ca "ca") | compact }}
  - {name: {{ . }}, mountPath: /run/driftbot/{{ . }}, readOnly: true}
  {{- end }}
  {{- with $own.extraVolumeMounts }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
resources: {{- toYaml $own.resources | nindent 2 }}
securityContext: {{- toYaml $values.securityContext | nindent 2 }}
terminationMessagePolicy: FallbackToLogsOnError
{{- end }}

{{/* The volumes of every pod. Takes root, scratch (names of empty ones) and persistent (whether the cache may be the claim). */}}
{{- define "driftbot.volumes" -}}
{{- $values := .root.Values -}}
{{- $name := include "driftbot.fullname" .root -}}
- name: config
  configMap: {name: {{ quote $name }}, items: [{key: operator.yaml, path: operator.yaml}]}
- name: forges
  {{- include "driftbot.secretFiles" (dict "entries" (prepend $values.extraForges $values.forge) "key" "token") | nindent 2 }}
- name: fingerprint
  secret: {secretName: {{ include "driftbot.fingerprintSecret" .root | quote }}, items: [{key: {{ include "driftbot.fingerprintSecretKey" .root | quote }}, path: key}]}
{{- with $values.notifications }}
- name: notifications
  {{- include "driftbot.secretFiles" (dict "entries" . "key" "url") | nindent 2 }}
{{- end }}
{{- with $values.customCA.existingConfigMap }}
- name: ca
  configMap: {name: {{ quote . }}, items: [{key: {{ quote $values.customCA.key }}, path: ca.crt}]}
{{- end }}
- name: cache
  {{- if and .persistent $values.cache.enabled }}
  persistentVolumeClaim: {claimName: {{ $values.cache.existingClaim | default $name | quote }}}
  {{- else }}
  emptyDir: {}
  {{- end }}
{{- range .scratch }}
- {name: {{ . }}, emptyDir: {}}
{{- end }}
{{- with $values.scan.extraVolumes }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{/* One file for each of entries, named by its place in the list. key is the default secretKey. */}}
{{- define "driftbot.secretFiles" -}}
projected:
  sources:
    {{- range $i, $_ := .entries }}
    - secret: {name: {{ quote .existingSecret }}, items: [{key: {{ .secretKey | default $.key | quote }}, path: "{{ $i }}"}]}
    {{- end }}
{{- end }}
