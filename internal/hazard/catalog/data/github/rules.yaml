types:
  - type: [github_branch_protection, github_branch_protection_v3, github_repository_ruleset, github_organization_ruleset,
           github_repository_tag_protection, github_repository_environment]
    class: guard
    guards: review
  - type: [github_repository_deployment_branch_policy, github_repository_environment_deployment_policy]
    class: access

settings:
  - type: [github_branch_protection*, github_*_ruleset, github_repository_environment]
    attribute: [enforce_admins, require_signed_commits, required_signatures, non_fast_forward, dismiss_stale_reviews,
                dismiss_stale_reviews_on_push, require_code_owner_review, require_code_owner_reviews, require_last_push_approval,
                require_conversation_resolution, required_review_thread_resolution, required_status_checks.strict,
                strict_required_status_checks_policy, prevent_self_review, restrict_dismissals]
    means: review
    safe: on
    example: {from: true, to: false}
  - type: [github_branch_protection*, github_*_ruleset, github_repository_environment]
    attribute: [allows_force_pushes, can_admins_bypass, do_not_enforce_on_create]
    means: review
    safe: off
    example: {from: false, to: true}
  - type: [github_branch_protection*, github_*_ruleset]
    attribute: [force_push_bypassers, pull_request_bypassers, bypass_pull_request_allowances.*, bypass_actors.actor_type,
                ref_name.exclude, repository_name.exclude]
    means: review
    safe: fewer
    example: {from: [], to: [release-bot]}
  - type: github_*_ruleset
    attribute: bypass_mode
    means: review
    order: [[pull_request], [always], [exempt]]
    example: {from: pull_request, to: exempt}
  - type: github_*_ruleset
    attribute: enforcement
    means: review
    order: [[active], [evaluate], [disabled]]
    example: {from: active, to: disabled}
  - type: [github_*_ruleset, github_repository_environment]
    attribute: [required_check.context, required_workflow.path, required_deployment_environments, required_code_scanning_tool.tool,
                reviewers.teams, reviewers.users]
    means: review
    safe: more
    example: {from: [lint, test], to: [lint]}
  - type: github_*_ruleset
    attribute: rules.deletion
    means: deletion-guard
    safe: on
    example: {from: true, to: false}
  - type: [github_*_ruleset, github_branch_protection]
    attribute: [rules.creation, rules.update, blocks_creations, required_linear_history]
    means: restriction
    safe: on
    example: {from: true, to: false}
  # These rules cover nothing while their list is empty.
  - type: github_*_ruleset
    attribute: [ref_name.include, repository_name.include]
    means: review
    safe: more
    example: {from: [refs/heads/main, refs/heads/release], to: [refs/heads/release]}
  - type: github_*_ruleset
    attribute: [pattern, negate, operator]
    means: unknown
    example: {from: feature/, to: fix/}
  # A locked branch takes no push at all.
  - type: github_branch_protection
    attribute: lock_branch
    means: unknown
    example: {from: false, to: true}
  - type: github_branch_protection*
    attribute: [push_allowances, push_restrictions, dismissal_restrictions, restrictions.apps, restrictions.teams, restrictions.users,
                dismissal_apps, dismissal_teams, dismissal_users]
    means: allow-list
    safe: fewer
    example: {from: [acme/release], to: [acme/release, acme/developers]}
  - type: github_repository_environment
    attribute: protected_branches
    means: restriction
    safe: on
    example: {from: true, to: false}
  - type: github_repository_environment
    attribute: wait_timer
    means: restriction
    safe: higher
    example: {from: 30, to: 0}
  - type: [github_repository_environment_deployment_policy, github_repository_deployment_branch_policy]
    attribute: [branch_pattern, tag_pattern, .name]
    means: scope
    safe: narrower
    example: {from: release/v1, to: "*"}
  - type: github_*_ruleset
    attribute: [merge_queue.check_response_timeout_minutes, merge_queue.max_entries_to_build, merge_queue.max_entries_to_merge,
                merge_queue.min_entries_to_merge, merge_queue.min_entries_to_merge_wait_minutes, merge_queue.merge_method,
                allowed_merge_methods]
    means: tuning
    example: {from: 5, to: 10}
