# Copy to .gitea/workflows/drift-apply.yml, replace HOST/OWNER/driftbot@REF with your copy of driftbot,
# and add `apply: {workflow: drift-apply.yml, users: [...]}` to .driftbot.yaml.
#
# Do not start this workflow by hand while it runs, since Gitea then cancels that run. driftbot starts one apply at a time.
name: Apply drift

on:
  workflow_dispatch:
    inputs:
      issue:
        description: The issue's number
        required: true
      digest:
        description: What /driftbot apply passes on
        required: true

jobs:
  apply:
    # Gitea 1.25 has no environments: it reads the next line and asks nobody. There the approval is the comment itself, so name
    # the approvers under `apply`, and keep the role that can write on a runner with this label that serves only this repository.
    environment: drift-apply
    runs-on: drift-apply
    steps:
      - uses: https://github.com/actions/checkout@v4
        with:
          # The branch's latest commit, since another may have come while this run waited.
          ref: ${{ github.ref }}
          # The whole history, which tells an edited path from one that was applied in another folder.
          fetch-depth: 0
          persist-credentials: false
      - uses: https://github.com/actions/setup-go@v5
        with:
          go-version: stable
          cache: false
      - uses: https://github.com/opentofu/setup-opentofu@v1
        with:
          tofu_wrapper: false
      # Sign in to your cloud here, with a role that can write.
      # If the issue's command has --branch or --values, give the next step DRIFTBOT_BRANCH or DRIFTBOT_VALUES under `env`.
      - uses: https://HOST/OWNER/driftbot@REF
        env:
          # Stops before an apply whose state is a file in this checkout. Take it out only if a later step always keeps that file.
          DRIFTBOT_THROWAWAY_CHECKOUT: "true"
        with:
          # The token of a bot account; docs/gitea.md lists its scopes.
          token: ${{ secrets.DRIFTBOT_TOKEN }}
          command: apply
          issue: ${{ github.event.inputs.issue }}
          digest: ${{ github.event.inputs.digest }}
          # The same as the bot's, if that has one. Without a key, a change that hides a value may be refused.
          fingerprint-key: ${{ secrets.DRIFTBOT_FINGERPRINT_KEY }}
