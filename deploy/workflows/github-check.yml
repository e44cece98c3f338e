# Copy to .github/workflows/drift-check.yml, and replace OWNER/driftbot@REF with your copy of driftbot.
# It plans a pull request's code. Never change the event to pull_request_target, which would give a fork's code your credentials.
name: Check for drift

on:
  pull_request:

permissions:
  contents: read
  issues: read
  # For the comment. Without `pull` below, take it away.
  pull-requests: write
  # For signing in to a cloud with OIDC. Take it away if you sign in another way.
  id-token: write

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    # So that an older push's result cannot overwrite a newer one's.
    concurrency:
      group: driftbot-check-${{ github.event.pull_request.number }}
      cancel-in-progress: true
    steps:
      # It fails, since a job that is skipped passes a required check.
      - name: Refuse a fork
        if: github.event.pull_request.head.repo.full_name != github.repository
        run: |
          echo "::error::A fork's code is not planned. Review it, and push it to a branch of this repository."
          exit 1
      - uses: actions/checkout@v4
        with:
          # The whole history, which says which targets the branch touches.
          fetch-depth: 0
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
          command: check
          pull: ${{ github.event.pull_request.number }}
          # The account that writes the issues.
          bot: github-actions[bot]
          # The same as the bot's, if that has one.
          fingerprint-key: ${{ secrets.DRIFTBOT_FINGERPRINT_KEY }}
