types:
  # A workspace holds the state.
  - type: tfe_workspace
    class: data
  - type: tfe_organization
    class: data
    traits: [container]
  - type: [tfe_policy, tfe_policy_set, tfe_sentinel_policy, tfe_*_run_task, tfe_project_policy_set, tfe_workspace_policy_set,
           tfe_tag_policy_set]
    class: guard
    guards: review
  - type: tfe_*_policy_set_exclusion
    class: guard
    guards: review
    traits: [excludes]
  - type: tfe_*notification_configuration
    class: guard
    guards: alerting
  - type: [tfe_team, tfe_team_access, tfe_team_member, tfe_team_members, tfe_team_organization_member, tfe_team_organization_members,
           tfe_team_project_access, tfe_organization_membership, tfe_oauth_client, tfe_ssh_key, tfe_saml_settings,
           tfe_agent_pool_allowed_*]
    class: access
  - type: [tfe_agent_token, tfe_organization_token, tfe_team_token, tfe_audit_trail_token]
    class: access
    traits: [secret, generated-secret]
  - type: tfe_run_trigger
    class: traffic
    traits: [joins]
  - type: tfe_agent_pool
    class: traffic
  - type: [tfe_variable, tfe_variable_set, tfe_*_variable_set, tfe_project, tfe_registry_module, tfe_workspace_settings]
    class: config

settings:
  - type: [tfe_workspace, tfe_workspace_settings]
    attribute: [auto_apply, auto_apply_run_trigger]
    means: review
    safe: off
    example: {from: false, to: true}
  - type: [tfe_workspace, tfe_workspace_settings]
    attribute: [global_remote_state, project_remote_state]
    means: privilege
    safe: off
    example: {from: false, to: true}
  - type: [tfe_workspace, tfe_workspace_settings]
    attribute: remote_state_consumer_ids
    means: allow-list
    safe: fewer
    example: {from: [ws-network], to: [ws-network, ws-shop]}
  - type: [tfe_workspace, tfe_workspace_settings]
    attribute: assessments_enabled
    means: alerting
    safe: on
    example: {from: true, to: false}
  - type: tfe_workspace
    attribute: allow_destroy_plan
    means: deletion-guard
    safe: off
    example: {from: false, to: true}
  - type: tfe_workspace
    attribute: [auto_destroy_at, auto_destroy_activity_duration]
    means: deletion-guard
    safe: off
    example: {from: null, to: 14d}
  - type: tfe_workspace
    attribute: structured_run_output_enabled
    means: tuning
    example: {from: false, to: true}
  - type: tfe_organization
    attribute: collaborator_auth_policy
    means: authentication
    order: [[two_factor_mandatory], [password]]
    example: {from: two_factor_mandatory, to: password}
  - type: [tfe_policy, tfe_sentinel_policy, tfe_*_run_task]
    attribute: [enforce_mode, enforcement_level]
    means: review
    order: [[hard-mandatory, mandatory], [soft-mandatory], [advisory]]
    example: {from: hard-mandatory, to: advisory}
  - type: tfe_policy_set
    attribute: global
    means: review
    safe: on
    example: {from: true, to: false}
  - type: tfe_policy_set
    attribute: overridable
    means: review
    safe: off
    example: {from: false, to: true}
  - type: tfe_variable
    attribute: sensitive
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: tfe_team_access
    attribute: access
    means: privilege
    order: [[read], [plan], [write]]
    example: {from: read, to: write}
  - type: tfe_team_access
    attribute: access
    means: administration
    unsafe: admin
    example: {from: write, to: admin}
  - type: tfe_team
    attribute: visibility
    means: tuning
    example: {from: secret, to: organization}
