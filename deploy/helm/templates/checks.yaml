{{- /* Refuses values that the schema cannot judge, or cannot explain. It renders nothing. */}}
{{- $values := .Values }}
{{- $_ := required "set image.repository to a driftbot image; docs/operating.md says how to build one" $values.image.repository }}
{{- $_ = required "set forge.url to the web address of GitHub or Gitea" $values.forge.url }}
{{- $_ = required "set forge.existingSecret to the name of a Secret that holds the token" $values.forge.existingSecret }}
{{- if not $values.repositories }}
  {{- fail "set repositories, as in --set 'repositories={acme/infra}'" }}
{{- end }}
{{- if $values.config.defaults | default dict | dig "jobs" 0 }}
  {{- fail "scan.jobs overrides config.defaults.jobs; set that one" }}
{{- end }}
{{- if has .Release.Namespace $values.rbac.namespaces }}
  {{- fail "a Role in this release's namespace would let a repository's code read the forge token; install driftbot in a namespace of its own" }}
{{- end }}

{{- if eq $values.mode "serve" }}
  {{- if and $values.serve.ingress.enabled (not (and $values.serve.ingress.host $values.serve.webhook.existingSecret)) }}
    {{- fail "the Ingress is for webhooks; set serve.ingress.host and serve.webhook.existingSecret" }}
  {{- end }}
  {{- if and $values.alerts.enabled (not $values.serve.serviceMonitor.enabled) }}
    {{- fail "the alert reads serve's metrics; set serve.serviceMonitor.enabled" }}
  {{- end }}
{{- else }}
  {{- if or $values.serve.ingress.enabled $values.serve.serviceMonitor.enabled $values.config.schedule }}
    {{- fail "serve.ingress, serve.serviceMonitor and config.schedule need a server; set mode to serve, or remove them" }}
  {{- end }}
  {{- range $name, $job := pick $values "sweep" "commands" }}
    {{- if ge (int $job.scanDeadlineSeconds) (int $job.podDeadlineSeconds) }}
      {{- fail (printf "the pod would end before it syncs; raise %s.podDeadlineSeconds above %s.scanDeadlineSeconds" $name $name) }}
    {{- end }}
  {{- end }}
  {{- $sideBySide := and (gt (int $values.sweep.shards) 1) (ne (int $values.sweep.parallelism) 1) }}
  {{- if and $sideBySide $values.cache.enabled (not $values.cache.existingClaim) (ne $values.cache.accessMode "ReadWriteMany") }}
    {{- fail "shards on several nodes cannot share this cache; set cache.accessMode to ReadWriteMany, or sweep.parallelism to 1" }}
  {{- end }}

  {{- $scanSecrets := list }}
  {{- range concat $values.extraEnv $values.scan.extraEnv }}
    {{- $scanSecrets = append $scanSecrets (dig "valueFrom" "secretKeyRef" "name" "" .) }}
    {{- if has .name (list "DRIFTBOT_TOKEN" "DRIFTBOT_WEBHOOK_SECRET") }}
      {{- fail (printf "%s would reach the scan, which runs a repository's code; use forge.existingSecret or serve.webhook.existingSecret" .name) }}
    {{- end }}
  {{- end }}
  {{- range $values.scan.extraEnvFrom }}
    {{- $scanSecrets = append $scanSecrets (dig "secretRef" "name" "" .) }}
  {{- end }}
  {{- range $values.scan.extraVolumes }}
    {{- $scanSecrets = append $scanSecrets (dig "secret" "secretName" "" .) }}
    {{- range dig "projected" "sources" list . }}
      {{- $scanSecrets = append $scanSecrets (dig "secret" "name" "" .) }}
    {{- end }}
  {{- end }}
  {{- range concat (list $values.forge $values.serve.webhook) $values.extraForges $values.notifications }}
    {{- if has .existingSecret (compact $scanSecrets) }}
      {{- fail (printf "the Secret %s holds a credential of driftbot's, and the scan runs a repository's code; give the scan a Secret of its own" .existingSecret) }}
    {{- end }}
  {{- end }}
  {{- range $values.scan.extraVolumeMounts }}
    {{- if has .name (list "config" "forges" "notifications" "fetch-tmp" "sync-tmp") }}
      {{- fail (printf "the volume %s is for fetch and sync; mount only scan.extraVolumes in the scan" .name) }}
    {{- end }}
  {{- end }}
{{- end }}
