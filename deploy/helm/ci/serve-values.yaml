# A server that takes webhooks, with everything that it can have.
image: {repository: driftbot}
forge: {url: "https://git.example.test", existingSecret: driftbot-forge}
repositories: [acme/infra]
mode: serve
serve:
  webhook: {existingSecret: driftbot-webhook}
  ingress: {enabled: true, className: public, host: driftbot.example.test, tlsSecret: driftbot-tls}
  serviceMonitor: {enabled: true, labels: {release: monitoring}}
notifications: [{kind: teams, existingSecret: driftbot-teams}]
cache: {enabled: true}
networkPolicy:
  enabled: true
  ingressFrom:
    - namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [ingress, monitoring]}]}
alerts: {enabled: true}
