version: "2"

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - forbidigo
    - gocritic
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - wastedassign
  settings:
    depguard:
      rules:
        pure:
          # These decide and word. They do no I/O.
          files:
            - "**/internal/{drift,hazard,issue,render,text}/**"
            - "**/internal/{chatops,chatops/command,kube}/*.go"
            - "**/internal/scan/*/rules/*.go"
            - "!$test"
          deny:
            - {pkg: os, desc: effects belong at the edge}
            - {pkg: net/http, desc: effects belong at the edge}
            - {pkg: log, desc: effects belong at the edge}
            - {pkg: driftbot/internal/forge, desc: decisions and wording know no forge}
            - {pkg: driftbot/internal/scan, desc: decisions and wording know no scanner}
            - {pkg: driftbot/internal/system/proc, desc: effects belong at the edge}
        bot:
          files: ["**/internal/bot/*.go", "!$test"]
          deny:
            - {pkg: driftbot/internal/scan, desc: the bot knows no engine}
        kube:
          files: ["**/internal/kube/**", "!$test"]
          deny:
            - {pkg: driftbot/internal/scan, desc: a cluster is read for any engine}
        scan:
          files: ["**/internal/scan/**", "!$test"]
          deny:
            - {pkg: driftbot/internal/forge, desc: a scan runs with no forge}
            - {pkg: driftbot/internal/render, desc: a scan only reports}
        forge:
          files: ["**/internal/forge/**", "!$test"]
          deny:
            - {pkg: driftbot/internal/scan, desc: a forge only stores}
            - {pkg: driftbot/internal/render, desc: a forge only stores}
        sdks:
          files: ["$all", "!**/internal/forge/**", "!**/internal/lab/**"]
          deny:
            - {pkg: code.gitea.io/sdk, desc: no SDK type leaves its package}
            - {pkg: github.com/google/go-github, desc: no SDK type leaves its package}
    forbidigo:
      analyze-types: true
      forbid:
        - {pattern: '^drift\.Report\.Engine$', msg: ask the engine's wording or its definition}
        - {pattern: '^time\.(Now|Since|Until)$', msg: this package is handed the time}
    staticcheck:
      dot-import-whitelist: [driftbot/internal/lab/forgelab, driftbot/internal/lab/userlab, driftbot/internal/config]
  exclusions:
    rules:
      - {linters: [forbidigo], text: handed the time, path-except: 'internal/((drift|hazard|issue|render|text|chatops/command|scan/\w+/rules)/|chatops/\w+\.go)'}
      - {linters: [forbidigo], text: ask the engine, path-except: 'internal/((drift/assess|chatops/command|issue/(page|record|triage)|render)/|bot/\w+\.go)'}
      - {linters: [forbidigo], path: '_test\.go'}
      - {linters: [revive], path: '_test\.go', text: dot-imports}

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
