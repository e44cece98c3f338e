# Copy to .github/workflows/drift-apply.yml, replace OWNER/driftbot@REF with your copy of driftbot,
# and add `apply: {workflow: drift-apply.yml, users: [...]}` to .driftbot.yaml.
#
# Do name the approvers in apply.users or apply.teams, or else any writer's comment applies. The environment below may be no gate:
# a private repository's environments have required reviewers only on the Enterprise plan, and a missing one is made with no protection.
name: Apply drift
run-name: Apply issue ${{ inputs.issue }}

on:
  workflow_dispatch:
    inputs:
      issue:
        description: The issue's number
        required: true
      digest:
        description: What /driftbot apply passes on
        required: true

permissions:
  contents: read
  issues: write
  pull-requests: read
  # For signing in to a cloud with OIDC. Take it away if you sign in another way.
  id-token: write

jobs:
  apply:
    runs-on: ubuntu-latest
    # Create it under Settings, Environments, with only the scanned branch, and with required reviewers if your plan has them.
    # Let only this environment have the role that can write.
    environment: drift-apply
    # Add no `concurrency`, which drops a run that waits when another comes. driftbot starts one apply at a time.
    steps:
      - uses: actions/checkout@v4
        with:
          # The branch's latest commit, since another may have come while this run waited.
          ref: ${{ github.ref }}
          # The whole history, which tells an edited path from one that was applied in another folder.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version: stable
          cache: false
      - uses: opentofu/setup-opentofu@v1
        with:
          tofu_wrapper: false
      # Sign in to your cloud here, with a role that can write.
      # If the issue's command has --branch or --values, give the next step DRIFTBOT_BRANCH or DRIFTBOT_VALUES under `env`.
      - uses: OWNER/driftbot@REF
        env:
          # Stops before an apply whose state is a file in this checkout. Take it out only if a later step always keeps that file.
          DRIFTBOT_THROWAWAY_CHECKOUT: "true"
        with:
          command: apply
          issue: ${{ inputs.issue }}
          digest: ${{ inputs.digest }}
          # The same as the bot's, if that has one. Without a key, a change that hides a value may be refused.
          fingerprint-key: ${{ secrets.DRIFTBOT_FINGERPRINT_KEY }}
