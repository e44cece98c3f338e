# Copy to .gitea/workflows/drift-check.yml, and replace HOST/OWNER/driftbot@REF with your copy of driftbot.
# It plans a pull request's code. Never change the event to pull_request_target, which would give a fork's code your credentials.
name: Check for drift

on:
  pull_request:

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      # It fails, since a job that is skipped may pass a required check.
      - name: Refuse a fork
        if: github.event.pull_request.head.repo.full_name != github.repository
        run: |
          echo "::error::A fork's code is not planned. Review it, and push it to a branch of this repository."
          exit 1
      - uses: https://github.com/actions/checkout@v4
        with:
          # The whole history, which says which targets the branch touches.
          fetch-depth: 0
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
          # Not the bot's, since the planned code can get at it. Use an account that only reads the repository; docs/check.md lists the scopes.
          token: ${{ secrets.DRIFTBOT_CHECK_TOKEN }}
          command: check
          pull: ${{ github.event.pull_request.number }}
          # The account that writes the issues.
          bot: driftbot
          # The same as the bot's, if that has one.
          fingerprint-key: ${{ secrets.DRIFTBOT_FINGERPRINT_KEY }}
