{{- /* A wildcard in the core group would include pods/exec and nodes/proxy, for which `get` is enough. */}}
{{- $rbac := .Values.rbac }}
{{- $name := printf "%s-%s-read" .Release.Namespace (include "driftbot.fullname" .) }}
{{- $subjects := list (dict "kind" "ServiceAccount" "name" (include "driftbot.serviceAccountName" .) "namespace" .Release.Namespace) }}
{{- range $namespace := uniq $rbac.namespaces }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name | quote }}
  namespace: {{ $namespace | quote }}
  labels: {{- include "driftbot.labels" $ | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [configmaps, endpoints, limitranges, namespaces, persistentvolumeclaims, pods, resourcequotas, secrets, serviceaccounts, services]
    verbs: [get, list]
  - apiGroups: {{ concat (list "apps" "autoscaling" "batch" "networking.k8s.io" "policy" "rbac.authorization.k8s.io") $rbac.extraAPIGroups | toJson }}
    resources: ["*"]
    verbs: [get, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name | quote }}
  namespace: {{ $namespace | quote }}
  labels: {{- include "driftbot.labels" $ | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name | quote }}}
subjects: {{ toJson $subjects }}
{{- end }}
{{- if $rbac.clusterObjects }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name | quote }}
  labels: {{- include "driftbot.labels" . | nindent 4 }}
rules:
  {{- /* Only kinds that have no namespace, so that it opens none that is not named. */}}
  {{- range $group, $resources := dict
    "" (list "namespaces" "nodes" "persistentvolumes")
    "admissionregistration.k8s.io" (list "*")
    "apiextensions.k8s.io" (list "customresourcedefinitions")
    "apiregistration.k8s.io" (list "apiservices")
    "networking.k8s.io" (list "ingressclasses")
    "rbac.authorization.k8s.io" (list "clusterroles" "clusterrolebindings")
    "scheduling.k8s.io" (list "priorityclasses")
    "storage.k8s.io" (list "csidrivers" "storageclasses") }}
  - {apiGroups: [{{ $group | quote }}], resources: {{ toJson $resources }}, verbs: [get, list]}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name | quote }}
  labels: {{- include "driftbot.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name | quote }}}
subjects: {{ toJson $subjects }}
{{- end }}
