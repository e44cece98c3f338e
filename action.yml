name: driftbot
description: Scans the checked-out repository for infrastructure drift, and keeps one issue per target up to date

inputs:
  token:
    description: The token that writes the issues. Plans run on the same runner, and can get at it.
    default: ${{ github.token }}
  command:
    description: run scans everything; commands only answers waiting comment commands; apply applies one issue; check fails if a plan would undo an outside change.
    default: run
  directory:
    description: The folder to scan.
    default: .
  issue:
    description: For apply, the issue's number.
    default: ""
  digest:
    description: For apply, what /driftbot apply passed to the workflow.
    default: ""
  plan:
    description: For check, a file of plan JSON. Without one, it scans the targets that the branch touches.
    default: ""
  name:
    description: For check, the plan's target, as its issue names it.
    default: ""
  pull:
    description: For check, the number of a pull request that gets the result as a comment.
    default: ""
  bot:
    description: For check, the account that writes the issues.
    default: ""
  fingerprint-key:
    description: Optional. DRIFTBOT_FINGERPRINT_KEY, which must be the same for the bot, apply and check.
    default: ""

runs:
  using: composite
  steps:
    - name: Build driftbot, unless it is on PATH
      shell: bash
      env:
        SOURCE: ${{ github.action_path }}
      run: |
        if ! command -v driftbot >/dev/null; then
          command -v go >/dev/null || { echo "::error::put driftbot or Go on PATH in an earlier step"; exit 1; }
          programs=$(mktemp -d)
          GOTOOLCHAIN=auto go build -C "$SOURCE" -buildvcs=false -o "$programs/driftbot" ./cmd/driftbot
          echo "$programs" >>"$GITHUB_PATH"
        fi

    - name: Run driftbot
      shell: bash
      env:
        DRIFTBOT_TOKEN: ${{ inputs.token }}
        COMMAND: ${{ inputs.command }}
        DIRECTORY: ${{ inputs.directory }}
        ISSUE: ${{ inputs.issue }}
        DIGEST: ${{ inputs.digest }}
        PLAN: ${{ inputs.plan }}
        PLAN_NAME: ${{ inputs.name }}
        PULL: ${{ inputs.pull }}
        BOT: ${{ inputs.bot }}
        FINGERPRINT_KEY: ${{ inputs.fingerprint-key }}
      run: |
        # With no input, one that the workflow sets under `env` stays.
        [ -z "$FINGERPRINT_KEY" ] || export DRIFTBOT_FINGERPRINT_KEY="$FINGERPRINT_KEY"
        unset FINGERPRINT_KEY
        flags=(--format markdown)
        subject=$DIRECTORY
        case "$COMMAND" in
          run | commands | apply) ;;
          check)
            flags+=(${PLAN_NAME:+--name "$PLAN_NAME"} ${PULL:+--pull "$PULL"} ${BOT:+--bot "$BOT"})
            subject=${PLAN:-$DIRECTORY}
            ;;
          *) echo "::error::command is run, commands, apply or check"; exit 1 ;;
        esac
        result=$(mktemp)
        status=0
        # The result and the log quote the scanned code, in which a runner must not find workflow commands.
        resume=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
        echo "::stop-commands::$resume"
        if [ "$COMMAND" = apply ]; then
          # In place of this shell, so that a cancelled job's interrupt reaches the tool.
          exec driftbot apply --yes --issue "$ISSUE" --digest "$DIGEST" -- "$DIRECTORY" 2>&1
        fi
        # The log goes to standard output too, since a runner does not keep the two streams in order.
        driftbot "$COMMAND" "${flags[@]}" -- "$subject" 2>&1 >"$result" || status=$?
        sed 's/^/| /' "$result"
        echo "::$resume::"
        # GitHub drops a summary of more than 1 MiB.
        if [ "$(wc -c <"$result")" -gt 1000000 ]; then
          echo "The result is too long for a summary. The job's log has it." >"$result"
        fi
        cat "$result" >>"${GITHUB_STEP_SUMMARY:-/dev/null}"
        exit "$status"
