types:
  - type: gitlab_project
    class: data
  - type: [gitlab_branch_protection, gitlab_tag_protection, gitlab_project_approval_rule, gitlab_project_level_mr_approvals,
           gitlab_project_protected_environment, gitlab_project_freeze_period]
    class: guard
    guards: review
  - type: [gitlab_*_hook, gitlab_project_mirror, gitlab_integration_*, gitlab_service_*]
    class: traffic
    traits: [joins]
  - type: [gitlab_runner, gitlab_user_runner, gitlab_pages_domain, gitlab_*_cluster, gitlab_cluster_agent]
    class: traffic
  - type: [gitlab_branch, gitlab_pipeline_schedule, gitlab_project_environment, gitlab_project_tag, gitlab_repository_file,
           gitlab_*_custom_attribute, gitlab_*compliance_framework, gitlab_group_project_file_template]
    class: config
  - type: [gitlab_label, gitlab_topic, gitlab_release_link, gitlab_*_badge, gitlab_*_label, gitlab_*_board, gitlab_project_issue,
           gitlab_project_milestone]
    class: cosmetic

settings:
  - type: [gitlab_project, gitlab_group]
    attribute: [.topics, avatar, avatar_hash, issues_template, merge_requests_template, merge_commit_template, squash_commit_template,
                suggestion_commit_message]
    means: cosmetic
    example: {from: Fixes, to: Closes}
  - type: gitlab_project
    attribute: [autoclose_referenced_issues, printing_merge_request_link_enabled, remove_source_branch_after_merge, wiki_enabled,
                snippets_enabled]
    means: tuning
    example: {from: false, to: true}
  - type: gitlab_project
    attribute: build_git_strategy
    means: tuning
    example: {from: fetch, to: clone}
  - type: gitlab_project
    attribute: ci_default_git_depth
    means: tuning
    example: {from: 20, to: 50}
  - type: gitlab_project
    attribute: [only_allow_merge_if_pipeline_succeeds, only_allow_merge_if_all_discussions_are_resolved, reject_unsigned_commits]
    means: review
    safe: on
    example: {from: true, to: false}
  - type: gitlab_project
    attribute: allow_merge_on_skipped_pipeline
    means: review
    safe: off
    example: {from: false, to: true}
  - type: gitlab_project
    attribute: [prevent_secrets, member_check, commit_committer_check, ci_separated_caches]
    means: hardening
    safe: on
    example: {from: true, to: false}
  # It shows job logs to whoever may see the project, which need not be everyone.
  - type: gitlab_project
    attribute: public_builds
    means: restriction
    safe: off
    example: {from: false, to: true}
  - type: gitlab_project
    attribute: archived
    means: running
    safe: off
    example: {from: false, to: true}
  - type: gitlab_project_level_mr_approvals
    attribute: [disable_overriding_approvers_per_merge_request, merge_requests_disable_committers_approval, reset_approvals_on_push,
                require_password_to_approve]
    means: review
    safe: on
    example: {from: true, to: false}
  - type: gitlab_project_level_mr_approvals
    attribute: [merge_requests_author_approval, selective_code_owner_removals]
    means: review
    safe: off
    example: {from: false, to: true}
  - type: gitlab_project_approval_rule
    attribute: disable_importing_default_any_approver_rule_on_create
    means: unknown
    example: {from: false, to: true}
  - type: [gitlab_branch_protection, gitlab_tag_protection]
    attribute: [push_access_level, merge_access_level, unprotect_access_level, create_access_level]
    means: review
    order: [[no one], [admin], [maintainer], [developer]]
    example: {from: no one, to: developer}
  - type: [gitlab_*_hook, gitlab_project_mirror]
    attribute: .url
    means: recipient
    example: {from: "https://ci.example.com", to: "https://example.org"}
  - type: [gitlab_*_hook, gitlab_integration_*, gitlab_service_*]
    attribute: [confidential_issues_events, confidential_note_events]
    means: restriction
    safe: off
    example: {from: false, to: true}
  - type: [gitlab_integration_*, gitlab_service_*]
    attribute: [notify_only_broken_pipelines, notify_only_default_branch]
    means: tuning
    example: {from: false, to: true}
  - type: gitlab_*_hook
    attribute: enable_ssl_verification
    means: encryption
    safe: on
    example: {from: true, to: false}
  - type: [gitlab_runner, gitlab_user_runner]
    attribute: access_level
    means: restriction
    order: [[ref_protected], [not_protected]]
    example: {from: ref_protected, to: not_protected}
  - type: gitlab_project
    attribute: [merge_method, squash_option, auto_cancel_pending_pipelines, resolve_outdated_diff_discussions, mr_default_target_self,
                build_coverage_regex, merge_pipelines_enabled, merge_trains_enabled, initialize_with_readme,
                skip_wait_for_default_branch_protection, issues_enabled]
    means: tuning
    example: {from: merge, to: ff}
  - type: gitlab_project
    attribute: pages_access_level
    means: exposure
    unsafe: public
    example: {from: private, to: public}
  - type: gitlab_project
    attribute: approvals_before_merge
    means: review
    safe: higher
    example: {from: 10, to: 5}
  - type: gitlab_project
    attribute: mirror_overwrites_diverged_branches
    means: deletion-guard
    safe: off
    example: {from: false, to: true}
  - type: gitlab_project
    attribute: [container_expiration_policy.keep_n, container_expiration_policy.older_than]
    means: retention
    safe: higher
    example: {from: 10, to: 5}
  - type: [gitlab_project, gitlab_project_push_rules]
    attribute: deny_delete_tag
    means: deletion-guard
    safe: on
    example: {from: true, to: false}
  - type: gitlab_project_environment
    attribute: external_url
    means: cosmetic
    example: {from: "https://a.example.com", to: "https://b.example.com"}
  - type: [gitlab_runner, gitlab_user_runner]
    attribute: maximum_timeout
    means: tuning
    example: {from: 3600, to: 7200}
  - type: gitlab_project
    attribute: container_expiration_policy.name_regex_keep
    means: deletion-guard
    safe: more
    example: {from: release-.*, to: null}
