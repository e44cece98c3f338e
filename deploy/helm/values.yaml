# A first install needs image.repository, forge.url, forge.existingSecret and one of repositories.

image:
  # None is published; docs/operating.md says how to build one.
  repository: ""
  # Default: the chart's appVersion.
  tag: ""
  # sha256:..., in place of the tag.
  digest: ""
  pullPolicy: IfNotPresent
  # Names of Secrets.
  pullSecrets: []

forge:
  # Its web address.
  url: ""
  # github or gitea. Default: what the server turns out to be.
  kind: ""
  # The Secret, and its key, that hold the token; with appId, the GitHub App's private key.
  existingSecret: ""
  secretKey: token
  appId: ""
  # The bot's account, for a GitHub token that may not ask who it is.
  login: ""

# More forges, each like `forge` with a `name`, by which a repository chooses it.
extraForges: []

# Keys the fingerprints of hidden values. Only the container that scans gets it.
fingerprintKey:
  # A Secret that holds at least 16 random characters. Default: the chart makes NAME-fingerprint, and keeps it through upgrades.
  # Name one if you use Argo CD or `helm template`, which cannot read the cluster, and would make a new key each time.
  existingSecret: ""
  secretKey: key

# OWNER/NAME, or entries of `repositories` in the operator's file.
repositories: []

# Entries of {kind, existingSecret, secretKey, minRisk, repositories, targets, events}.
# The Secret holds the URL, by default under `url`.
notifications: []

# `defaults`, `allow`, `limits`, `metrics` and, for serve, `schedule` of the operator's file.
config: {}

# cronjob: pods of three containers, of which the one that runs a repository's code has no forge credential.
# serve: one process that takes webhooks. It runs that code beside the credentials, which the code can read.
mode: cronjob

# When to sweep, in either mode.
schedule: "0 */6 * * *"
timeZone: Etc/UTC

logFormat: json
logLevel: info

# The CronJob that scans everything.
sweep:
  suspend: false
  # Pods in a sweep. It may change between sweeps.
  shards: 1
  # How many of them run at once. 0 is all.
  parallelism: 0
  # The scan stops after this long, and reports the rest as not scanned.
  scanDeadlineSeconds: 3000
  # Kubernetes ends a pod after this long. The difference is the time for fetch and sync.
  podDeadlineSeconds: 4200
  # A sweep that is this late is left out.
  startingDeadlineSeconds: 1800
  # How often a shard is started again when its fetch or scan container fails.
  retries: 1
  successfulJobsHistoryLimit: 1
  failedJobsHistoryLimit: 3

# The CronJob that answers comment commands between sweeps. It clones only where one is waiting.
commands:
  enabled: true
  suspend: false
  schedule: "*/5 * * * *"
  scanDeadlineSeconds: 1800
  podDeadlineSeconds: 2400
  startingDeadlineSeconds: 240
  retries: 0
  successfulJobsHistoryLimit: 1
  failedJobsHistoryLimit: 1
  # A small claim of its own, in which fetch keeps what it last saw. With it, an idle look costs none of GitHub's rate limit.
  existingClaim: ""

fetch:
  resources:
    requests: {cpu: 100m, memory: 128Mi}
    limits: {memory: 1Gi}

# The container that runs a repository's code; in serve mode, the only one. Cloud credentials go here.
scan:
  # Targets at once. Each plan takes memory of its own.
  jobs: 2
  resources:
    requests: {cpu: 500m, memory: 1Gi}
    limits: {memory: 4Gi}
  extraEnv: []
  extraEnvFrom: []
  extraVolumes: []
  extraVolumeMounts: []

sync:
  resources:
    requests: {cpu: 50m, memory: 128Mi}
    limits: {memory: 1Gi}

serve:
  # How often to look for commands. 0 leaves them to webhooks and sweeps.
  pollSeconds: 60
  runAtStart: true
  webhook:
    # With no Secret there is no /webhook.
    existingSecret: ""
    secretKey: secret
  service:
    type: ClusterIP
    port: 80
    annotations: {}
  # Routes /webhook, and nothing else.
  ingress:
    enabled: false
    className: ""
    host: ""
    tlsSecret: ""
    annotations: {}
  # Needs the Prometheus Operator.
  serviceMonitor:
    enabled: false
    interval: 1m
    labels: {}

# For every container, such as a proxy's address.
extraEnv: []

# PEM certificates to trust besides the image's, in every container.
customCA:
  existingConfigMap: ""
  key: ca.crt

# Keeps providers and scan times from one sweep to the next. Each shard has a folder of its own.
cache:
  enabled: false
  existingClaim: ""
  size: 10Gi
  storageClassName: ""
  # Shards that run at once need ReadWriteMany.
  accessMode: ReadWriteOnce

serviceAccount:
  create: true
  # Default: the release's full name.
  name: ""
  # For workload identity.
  annotations: {}
  # For plans that read this cluster with a role of your own. The account must not be able to read this namespace's Secrets.
  automountToken: false

# Lets the scan read the cluster that it runs in, with `get` and `list` alone. Either of the first two mounts the account's token.
rbac:
  # Each gets a Role, which reads its Secrets too, since Helm keeps its releases there. This release's own is refused.
  namespaces: []
  # Adds a ClusterRole for objects that have no namespace, such as definitions and cluster role bindings.
  clusterObjects: false
  # The groups of custom resources in those namespaces, such as monitoring.coreos.com.
  extraAPIGroups: []

networkPolicy:
  enabled: false
  # Allowed besides DNS. A policy covers the whole pod, so it must let through the forge and all that plans read.
  egress:
    - ports: [{port: 443, protocol: TCP}]
  # Peers that may reach serve's port, such as the ingress controller and Prometheus. Default: none.
  ingressFrom: []

# A PrometheusRule. It needs kube-state-metrics in cronjob mode, and serve.serviceMonitor in serve mode.
alerts:
  enabled: false
  # Two sweeps of the default schedule, and time for the second to end.
  sweepOverdueSeconds: 50400
  severity: warning
  labels: {}

podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: {type: RuntimeDefault}

securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}

podLabels: {}
podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""
fullnameOverride: ""
