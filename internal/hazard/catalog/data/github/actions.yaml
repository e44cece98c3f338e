types:
  - type: github_*_secret
    class: access
    traits: [secret]
  - type: [github_*_secret_repositor*, github_actions_*_permissions, github_workflow_repository_permissions,
           github_enterprise_actions_*permissions, github_actions_repository_access_level, github_*_runner_group,
           github_*_oidc_subject_claim_customization_template]
    class: access
  - type: [github_*_variable, github_*_variable_repositor*]
    class: config
  - type: github_actions_hosted_runner
    class: traffic

settings:
  - attribute: allowed_actions
    means: restriction
    order: [[local_only], [selected], [all]]
    example: {from: local_only, to: all}
  - attribute: enabled_repositories
    means: restriction
    order: [[none], [selected], [all]]
    example: {from: none, to: all}
  - type: [github_*_secret, github_*_variable, github_*_runner_group]
    attribute: visibility
    means: privilege
    order: [[selected], [private], [all]]
    example: {from: selected, to: all}
  - attribute: [selected_repository_ids, selected_repositories, repository_ids, selected_workflows]
    means: allow-list
    safe: fewer
    example: {from: [4711], to: [4711, 4712]}
  - attribute: default_workflow_permissions
    means: privilege
    order: [[read], [write]]
    example: {from: read, to: write}
  - attribute: can_approve_pull_request_reviews
    means: review
    safe: off
    example: {from: false, to: true}
  - attribute: sha_pinning_required
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: github_*_runner_group
    attribute: allows_public_repositories
    means: hardening
    safe: off
    example: {from: false, to: true}
  - type: github_actions_repository_access_level
    attribute: access_level
    means: privilege
    order: [[none], [user], [organization], [enterprise]]
    example: {from: none, to: enterprise}
  - type: github_actions_repository_permissions
    attribute: .enabled
    means: running
    safe: on
    example: {from: true, to: false}
  - type: github_*_runner_group
    attribute: restricted_to_workflows
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: github_actions_*_permissions
    attribute: patterns_allowed
    means: allow-list
    safe: fewer
    example: {from: [web], to: [web, shop]}
