apiVersion: v2
name: driftbot
description: Finds infrastructure drift, and keeps one GitHub or Gitea issue per target up to date
type: application
version: 0.1.0
appVersion: 0.1.0
# A shard that fails must not end the others, which takes backoffLimitPerIndex.
kubeVersion: ">=1.29.0-0"
keywords: [drift, opentofu, terraform, puppet, ansible]
