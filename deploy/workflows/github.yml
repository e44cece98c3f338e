# Copy to .github/workflows/drift.yml, and replace OWNER/driftbot@REF with your copy of driftbot.
name: Drift

on:
  schedule:
    - cron: "17 */6 * * *"
  workflow_dispatch:
  issue_comment:
    types: [created]

permissions:
  contents: read
  issues: write
  pull-requests: read
  # For signing in to a cloud with OIDC. Take it away if you sign in another way.
  id-token: write

jobs:
  driftbot:
    if: github.event_name != 'issue_comment' || contains(github.event.comment.body, '/driftbot')
    runs-on: ubuntu-latest
    timeout-minutes: 60
    # One group for each kind of run, since a newly queued job replaces the one that waits.
    concurrency: driftbot-${{ github.event_name == 'issue_comment' && 'commands' || 'sweep' }}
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
          command: ${{ github.event_name == 'issue_comment' && 'commands' || 'run' }}
        env:
          DRIFTBOT_DEADLINE: 45m
