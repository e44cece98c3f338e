{{- if eq .Values.mode "cronjob" }}
{{- range $component := list "sweep" (and .Values.commands.enabled "commands") | compact }}
{{- $sweeps := eq $component "sweep" }}
{{- $job := get $.Values $component }}
{{- $shards := $job.shards | default 1 | int }}
{{- $shard := printf "--shard=$(JOB_COMPLETION_INDEX)/%d" $shards }}
{{- $workspace := "/run/driftbot/workspace" }}
{{- $report := "/run/driftbot/report/report.json" }}
{{- $claim := $job.existingClaim | default "" }}
{{- $fetch := dict "root" $ "name" "fetch" "mounts" (list "config" "forges") "writable" (list "workspace" (and $claim "polls") | compact)
      "args" (list $workspace "--keep-going" $shard (ternary "" "--for-commands" $sweeps) (and $claim "--cache-dir=/run/driftbot/polls") | compact) }}
{{- $scan := dict "root" $ "name" "scan" "mounts" (list "scan-config" "fingerprint") "writable" (list "workspace" "report" "cache")
      "args" (list $workspace "--keep-going" $shard "--format=json" (print "--output=" $report) "--cache-dir=/run/driftbot/cache/$(JOB_COMPLETION_INDEX)"
        (printf "--jobs=%d" (int $.Values.scan.jobs)) (printf "--deadline=%ds" (int $job.scanDeadlineSeconds))) }}
{{- $sync := dict "root" $ "name" "sync" "mounts" (list "config" "forges" "report" (and $.Values.notifications "notifications"))
      "args" (list $report $shard) }}
---
apiVersion: batch/v1
kind: CronJob
{{ include "driftbot.metadata" (dict "root" $ "name" (printf "%s-%s" (include "driftbot.fullname" $) $component)) }}
spec:
  schedule: {{ $job.schedule | default $.Values.schedule | quote }}
  timeZone: {{ $.Values.timeZone | quote }}
  concurrencyPolicy: Forbid
  suspend: {{ $job.suspend }}
  startingDeadlineSeconds: {{ int $job.startingDeadlineSeconds }}
  successfulJobsHistoryLimit: {{ int $job.successfulJobsHistoryLimit }}
  failedJobsHistoryLimit: {{ int $job.failedJobsHistoryLimit }}
  jobTemplate:
    metadata:
      labels: {{- include "driftbot.labels" $ | nindent 8 }}
    spec:
      {{- $parallelism := min $shards ($job.parallelism | default $shards) }}
      {{- $waves := div (add $shards $parallelism -1) $parallelism }}
      completionMode: Indexed
      completions: {{ $shards }}
      parallelism: {{ $parallelism }}
      backoffLimitPerIndex: {{ int $job.retries }}
      {{- /* A pod that is never scheduled has no deadline of its own, and would block every later run. */}}
      activeDeadlineSeconds: {{ mul $waves (add1 $job.retries) $job.podDeadlineSeconds }}
      podFailurePolicy:
        rules:
          - action: Ignore
            onPodConditions: [{type: DisruptionTarget, status: "True"}]
          {{- /* sync has done what it could and said why it failed. Scanning everything again would not help. */}}
          - action: FailIndex
            onExitCodes: {containerName: sync, operator: In, values: [1]}
      template:
        {{- include "driftbot.pod" (dict "root" $ "component" $component) | nindent 8 }}
          {{- /* Never: a fetch must not run again in a workspace that the scan has written to. */}}
          restartPolicy: Never
          activeDeadlineSeconds: {{ int $job.podDeadlineSeconds }}
          initContainers:
            - {{ include "driftbot.container" $fetch | indent 14 | trim }}
            - {{ include "driftbot.container" $scan | indent 14 | trim }}
          containers:
            - {{ include "driftbot.container" $sync | indent 14 | trim }}
          volumes:
            - name: scan-config
              configMap: {name: {{ include "driftbot.fullname" $ | quote }}, items: [{key: scan.yaml, path: operator.yaml}]}
            {{- with $claim }}
            - name: polls
              persistentVolumeClaim: {claimName: {{ quote . }}}
            {{- end }}
            {{- include "driftbot.volumes" (dict "root" $ "persistent" $sweeps "scratch" (list "workspace" "report" "fetch-tmp" "scan-tmp" "sync-tmp")) | nindent 12 }}
{{- end }}
{{- end }}
