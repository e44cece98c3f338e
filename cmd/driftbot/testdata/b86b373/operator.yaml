version: 1
forges:
  - {name: home, kind: gitea, url: "https://git.example.test", token_file: /run/secrets/gitea}
  - {name: hub, kind: github, app_id: 12, app_key_file: app.pem}
  - {name: work, kind: github, url: "https://github.example.test", token_env: WORK_TOKEN, login: driftbot}
repositories:
  - acme/infra
  - {name: acme/network, forge: work}
  - {organization: acme, topic: drift, forge: hub, branch: live, modules: [acme/modules]}
schedule:
  - {cron: "0 6 * * *", time_zone: Europe/Berlin, jitter: 5m, repositories: ["acme/*"], targets: ["prod/**"]}
defaults: {values: none, jobs: 4, timeout: 20m, labels: [infra]}
allow: {commands: false, http: false, pull_requests: false, apply: false, values: safe}
limits: {writes: 100, write_interval: 2s, new_issues: 20, retired_issues: 5}
notifications:
  - {kind: slack, url_env: SLACK_URL, min_risk: high, events: [opened, risk_raised, resolved]}
  - {kind: teams, url_file: teams.url}
  - {kind: webhook, url_file: hook.url}
metrics: {pushgateway: "http://pushgateway.example.test:9091", file: /var/lib/metrics/driftbot.prom}
