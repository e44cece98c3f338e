apiVersion: v1
kind: ConfigMap
{{ include "driftbot.metadata" (dict "root" .) }}
data:
  operator.yaml: |
    {{- include "driftbot.operatorFile" . | nindent 4 }}
  scan.yaml: |
    {{- include "driftbot.scanFile" . | nindent 4 }}
