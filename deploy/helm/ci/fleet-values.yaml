# A sharded sweep of two forges, with everything that a CronJob can have.
image: {repository: driftbot, tag: "0.1.0", pullSecrets: [pull]}
forge: {url: "https://git.example.test", kind: gitea, existingSecret: driftbot-forge}
extraForges:
  - {name: hub, url: "https://hub.example.test", kind: github, appId: 1234567, existingSecret: driftbot-app, secretKey: private-key.pem}
repositories:
  - {organization: acme, topic: drift, modules: [acme, shared/network]}
  - {name: acme/cloud, forge: hub, branch: production}
notifications:
  - {kind: slack, existingSecret: driftbot-slack, minRisk: high, events: [opened, risk_raised]}
  - {kind: slack, existingSecret: driftbot-slack, repositories: [acme/*], targets: ["stacks/shop*"], events: [reminder]}
config:
  defaults: {timeout: 20m, labels: [drift]}
  allow: {commands: false, values: safe}
  limits: {writes: 100, write_interval: 3s}
  metrics: {pushgateway: "http://pushgateway.monitoring:9091"}
schedule: "30 2,14 * * *"
timeZone: Europe/Berlin
sweep: {shards: 4}
commands: {existingClaim: driftbot-polls}
scan:
  jobs: 4
  extraEnv: [{name: TF_CLI_CONFIG_FILE, value: /settings/tofurc}]
  extraEnvFrom: [{secretRef: {name: cloud-credentials}}]
  extraVolumes: [{name: tofu-settings, configMap: {name: tofu-settings}}]
  extraVolumeMounts: [{name: tofu-settings, mountPath: /settings, readOnly: true}]
extraEnv: [{name: HTTPS_PROXY, value: "http://proxy.example.test:3128"}]
customCA: {existingConfigMap: company-ca}
cache: {enabled: true, accessMode: ReadWriteMany, storageClassName: shared}
serviceAccount:
  annotations: {eks.amazonaws.com/role-arn: "arn:aws:iam::111122223333:role/driftbot-read-only"}
  automountToken: true
networkPolicy:
  enabled: true
  egress: [{ports: [{port: 3128}, {port: 9091}]}]
alerts: {enabled: true, sweepOverdueSeconds: 1209600, labels: {release: monitoring}}
podLabels: {team: platform}
podAnnotations: {example.test/owner: platform}
nodeSelector: {kubernetes.io/os: linux}
tolerations: [{key: batch, operator: Exists}]
affinity:
  nodeAffinity:
    preferredDuringSchedulingIgnoredDuringExecution:
      - {weight: 1, preference: {matchExpressions: [{key: batch, operator: Exists}]}}
