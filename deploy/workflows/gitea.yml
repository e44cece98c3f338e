# Copy to .gitea/workflows/drift.yml, and replace HOST/OWNER/driftbot@REF with your copy of driftbot.
# Each action has its full address, since Gitea and Forgejo look for a short name on other servers than yours.
name: Drift

on:
  schedule:
    - cron: "17 */6 * * *"
  workflow_dispatch:
  issue_comment:
    types: [created]
  # So that a pull request is warned, and hears of a tick, before the next sweep. The job never checks out its code.
  pull_request_target:
    branches: [main]
  issues:
    types: [edited]
  # So that an apply which waits for its turn starts when the one before it has ended.
  workflow_run:
    workflows: [Apply drift]
    types: [completed]

jobs:
  driftbot:
    if: github.event_name != 'issue_comment' || contains(github.event.comment.body, '/driftbot')
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: https://github.com/actions/checkout@v4
        with:
          fetch-depth: 50
          persist-credentials: false
      - uses: https://github.com/actions/setup-go@v5
        with:
          go-version: stable
          cache: false
      - uses: https://github.com/opentofu/setup-opentofu@v1
        with:
          tofu_wrapper: false
      # Sign in to your cloud here, with a role that can only read.
      - uses: https://HOST/OWNER/driftbot@REF
        with:
          # The token of a bot account; docs/gitea.md lists its scopes.
          token: ${{ secrets.DRIFTBOT_TOKEN }}
          command: ${{ (github.event_name == 'schedule' || github.event_name == 'workflow_dispatch') && 'run' || 'commands' }}
          # Optional: 16 or more random characters, the same in the workflow that applies. It lets a tick cover hidden values.
          fingerprint-key: ${{ secrets.DRIFTBOT_FINGERPRINT_KEY }}
        env:
          DRIFTBOT_DEADLINE: 45m
