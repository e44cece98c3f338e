types:
  - type: gitlab_group
    class: data
    traits: [container]
  - type: [gitlab_*_membership, gitlab_*_share_group, gitlab_group_ldap_link, gitlab_group_saml_link, gitlab_deploy_key,
           gitlab_deploy_key_enable, gitlab_project_job_token_scope, gitlab_project_runner_enablement, gitlab_user, gitlab_user_gpgkey,
           gitlab_user_sshkey, gitlab_application, gitlab_application_settings]
    class: access
  - type: [gitlab_deploy_token, gitlab_cluster_agent_token, gitlab_pipeline_trigger]
    class: access
    traits: [secret, generated-secret]
  - type: gitlab_*_variable
    class: config
  - type: [gitlab_*_share_group, gitlab_group_ldap_link, gitlab_group_saml_link, gitlab_deploy_key_enable, gitlab_user_gpgkey,
           gitlab_user_sshkey, gitlab_project_job_token_scope]
    traits: [membership]

settings:
  - type: gitlab_*_variable
    attribute: masked
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: gitlab_group
    attribute: ip_restriction_ranges
    means: scope
    safe: narrower
    example: {from: [203.0.113.0/24], to: []}
  - type: gitlab_group
    attribute: default_branch_protection
    means: review
    unsafe: "0"
    example: {from: 2, to: 0}
  - type: gitlab_application_settings
    words: throttle
    means: restriction
    safe: on
    example: {at: gitlab_application_settings.throttle_unauthenticated_api_enabled, from: true, to: false}
  - type: gitlab_application_settings
    attribute: admin_mode
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: gitlab_application_settings
    attribute: [sourcegraph_public_only, user_show_add_ssh_key_message, group_owners_can_manage_default_branch_protection]
    means: unknown
    example: {from: false, to: true}
  - type: gitlab_user
    attribute: is_external
    means: privilege
    safe: on
    example: {from: true, to: false}
  - type: gitlab_user
    attribute: state
    means: credential
    order: [[blocked, deactivated], [active]]
    example: {from: blocked, to: active}
  - type: gitlab_deploy_key
    attribute: can_push
    means: privilege
    safe: off
    example: {from: false, to: true}
  - type: gitlab_group
    attribute: [mentions_disabled, shared_runners_minutes_limit, extra_shared_runners_minutes_limit]
    means: tuning
    example: {from: 2000, to: 3000}
  - type: gitlab_*_share_group
    attribute: group_access
    means: administration
    unsafe: owner
    example: {from: developer, to: owner}
  - type: gitlab_*_share_group
    attribute: group_access
    means: privilege
    order: [[guest], [reporter], [developer], [maintainer]]
    example: {from: reporter, to: developer}
  - type: [gitlab_*_membership, gitlab_*_share_group, gitlab_deploy_token]
    attribute: expires_at
    means: restriction
    safe: more
    example: {from: "2027-06-30", to: null}
  - type: gitlab_*_variable
    attribute: environment_scope
    means: scope
    safe: narrower
    example: {from: production, to: "*"}
  - type: gitlab_project_job_token_scopes
    attribute: .enabled
    means: boundary
    safe: on
    example: {from: true, to: false}
  # Without it, a pipeline on any branch gets the value.
  - type: gitlab_*_variable
    attribute: protected
    means: boundary
    safe: on
    example: {from: true, to: false}
