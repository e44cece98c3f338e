{{/* The operator's file. It says where credentials are mounted, and holds none. */}}
{{- define "driftbot.operatorFile" -}}
version: 1
forges:
  {{- range $i, $forge := prepend .Values.extraForges .Values.forge }}
  - url: {{ .url | quote }}
    {{- range $key, $value := pick $forge "name" "kind" "login" }}
    {{- if $value }}
    {{ $key }}: {{ $value | quote }}
    {{- end }}
    {{- end }}
    {{- if .appId }}
    app_id: {{ int64 .appId }}
    {{- end }}
    {{ if .appId }}app_key_file{{ else }}token_file{{ end }}: /run/driftbot/forges/{{ $i }}
  {{- end }}
repositories: {{- toYaml .Values.repositories | nindent 2 }}
{{- with .Values.notifications }}
notifications:
  {{- range $i, $_ := . }}
  - kind: {{ .kind }}
    url_file: /run/driftbot/notifications/{{ $i }}
    {{- with .minRisk }}
    min_risk: {{ . }}
    {{- end }}
    {{- range $key, $list := pick . "repositories" "targets" "events" }}
    {{ $key }}: {{ toJson $list }}
    {{- end }}
  {{- end }}
{{- end }}
{{- if and (eq .Values.mode "serve") (not .Values.config.schedule) }}
schedule:
  - {cron: {{ .Values.schedule | quote }}, time_zone: {{ .Values.timeZone | quote }}}
{{- end }}
{{- with .Values.config }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{/* What a scan needs of that file. The rest may hold a password, in the Pushgateway's URL. */}}
{{- define "driftbot.scanFile" -}}
{{ set (pick .Values.config "defaults" "allow") "version" 1 | toYaml }}
{{- end }}
