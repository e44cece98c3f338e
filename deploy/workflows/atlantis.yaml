# Merge into the Atlantis server's repos.yaml, where a pull request cannot take the step out.
# The server needs driftbot on its PATH, DRIFTBOT_TOKEN or DRIFTBOT_TOKEN_FILE, and DRIFTBOT_BOT set to the account that writes the issues.
# Leave --allow-fork-prs off, so that a fork's code gets no credential.
repos:
  - id: /.*/
    workflow: driftbot

workflows:
  driftbot:
    plan:
      steps:
        - init
        - plan
        - show
        # Only a preview: the plan has to stand, so that it can be applied once its drift is reviewed.
        - run: >-
            driftbot check "$SHOWFILE" --repo "$BASE_REPO_OWNER/$BASE_REPO_NAME"
            --name "$REPO_REL_DIR$([ "$WORKSPACE" = default ] || echo ":$WORKSPACE")" || true
    apply:
      steps:
        # The issues are read again, so a snooze that came after the plan counts.
        - run: >-
            driftbot check "$SHOWFILE" --repo "$BASE_REPO_OWNER/$BASE_REPO_NAME"
            --name "$REPO_REL_DIR$([ "$WORKSPACE" = default ] || echo ":$WORKSPACE")"
        - apply
