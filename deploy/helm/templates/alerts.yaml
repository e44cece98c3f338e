{{- if .Values.alerts.enabled }}
{{- $name := include "driftbot.fullname" . }}
{{- $overdue := int .Values.alerts.sweepOverdueSeconds }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "driftbot.metadata" (dict "root" . "labels" .Values.alerts.labels) }}
spec:
  groups:
    - name: driftbot
      rules:
        - alert: DriftbotSweepOverdue
          {{- /* Until a first sweep succeeds, time counts from the install. No metrics at all is no sweep either. */}}
          {{- if eq .Values.mode "serve" }}
          {{- $ours := printf "{namespace=%q, service=%q}" .Release.Namespace $name }}
          {{- /* The ranges look back past a restart, which loses both times. */}}
          expr: |-
            time() - (
              max(max_over_time(driftbot_last_success_timestamp_seconds{{ $ours }}[{{ $overdue }}s]))
              or min(min_over_time(process_start_time_seconds{{ $ours }}[{{ $overdue }}s]))
            ) > {{ $overdue }}
            or absent(process_start_time_seconds{{ $ours }})
          {{- else }}
          {{- $ours := printf "{namespace=%q, cronjob=\"%s-sweep\"}" .Release.Namespace $name }}
          expr: |-
            time() - (max(kube_cronjob_status_last_successful_time{{ $ours }}) or max(kube_cronjob_created{{ $ours }})) > {{ $overdue }}
            or absent(kube_cronjob_created{{ $ours }})
          {{- end }}
          for: 15m
          labels:
            severity: {{ quote .Values.alerts.severity }}
            namespace: {{ quote .Release.Namespace }}
          annotations:
            summary: No sweep of {{ $name }} has succeeded for too long, so its issues may be out of date.
            description: Read the log of its latest pod in the namespace {{ .Release.Namespace }}, and check that its metrics are collected.
{{- end }}
