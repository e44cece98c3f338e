# Copy to .github/workflows/drift-apply.yml, replace OWNER/driftbot@REF with your copy of driftbot,
# and add `apply: {workflow: drift-apply.yml}` to .driftbot.yaml.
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
    # Create it under Settings, Environments, with required reviewers and only the scanned branch.
    # Let only this environment have the role that can write.
    environment: drift-apply
    concurrency: driftbot-apply-${{ inputs.issue }}
    steps:
      - uses: actions/checkout@v4
        with:
          # The branch's latest commit, since another may have come while this run waited.
          ref: ${{ github.ref }}
          fetch-depth: 50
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
        with:
          command: apply
          issue: ${{ inputs.issue }}
          digest: ${{ inputs.digest }}
