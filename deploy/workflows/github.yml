# Copy to .github/workflows/drift.yml, and replace OWNER/driftbot@REF with your copy of driftbot.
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

permissions:
  contents: read
  issues: write
  pull-requests: write
  # Only `pull_requests.status` needs this.
  statuses: write
  # For signing in to a cloud with OIDC. Take it away if you sign in another way.
  id-token: write

jobs:
  driftbot:
    if: github.event_name != 'issue_comment' || contains(github.event.comment.body, '/driftbot')
    runs-on: ubuntu-latest
    timeout-minutes: 60
    # One group for each kind of run, since a newly queued job replaces the one that waits.
    concurrency: driftbot-${{ (github.event_name == 'schedule' || github.event_name == 'workflow_dispatch') && 'sweep' || 'commands' }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 50
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version: stable
          cache: false
      - uses: opentofu/setup-opentofu@v1
        with:
          tofu_wrapper: false
      # Sign in to your cloud here, with a role that can only read.
      - uses: OWNER/driftbot@REF
        with:
          command: ${{ (github.event_name == 'schedule' || github.event_name == 'workflow_dispatch') && 'run' || 'commands' }}
          # Optional: 16 or more random characters, the same in the workflow that applies. It lets a tick cover hidden values.
          fingerprint-key: ${{ secrets.DRIFTBOT_FINGERPRINT_KEY }}
        env:
          DRIFTBOT_DEADLINE: 45m
