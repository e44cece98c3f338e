# Shards that take turns on a volume that exists, with no CronJob for commands.
image: {repository: driftbot, digest: "sha256:0000000000000000000000000000000000000000000000000000000000000000"}
forge: {url: "https://hub.example.test", kind: github, existingSecret: driftbot-forge, login: "drift[bot]"}
repositories: [acme/infra]
sweep: {shards: 3, parallelism: 1}
commands: {enabled: false}
cache: {enabled: true, existingClaim: providers}
serviceAccount: {create: false, name: default}
fullnameOverride: drift
