types:
  - type: github_enterprise_organization
    class: data
    traits: [container]
  - type: [github_membership, github_team, github_team_members, github_team_membership, github_team_repository,
           github_team_sync_group_mapping, github_repository_collaborator, github_repository_collaborators, github_repository_deploy_key,
           github_app_installation_*, github_emu_group_mapping, github_organization_custom_role, github_organization_repository_role,
           github_organization_role, github_organization_role_team, github_organization_role_team_assignment,
           github_organization_role_user, github_organization_security_manager, github_organization_settings, github_user_gpg_key,
           github_user_ssh_key, github_user_invitation_accepter, github_enterprise_ip_allow_list_entry]
    class: access
  - type: github_organization_block
    class: guard
    guards: restriction
  - type: github_enterprise_security_analysis_settings
    class: guard
    guards: hardening
  - type: [github_team_settings, github_organization_custom_properties]
    class: config
  - type: [github_organization_custom_role, github_organization_repository_role, github_organization_role]
    traits: [starts-empty]
  - type: [github_repository_collaborators, github_repository_deploy_key, github_user_gpg_key, github_user_ssh_key,
           github_app_installation_repository, github_organization_role_team, github_organization_security_manager,
           github_*_secret_repository]
    traits: [membership]

settings:
  - type: github_organization_settings
    attribute: [blog, company, location, twitter_username, .email]
    means: cosmetic
    example: {from: Berlin, to: Hamburg}
  - type: github_organization_settings
    attribute: [has_organization_projects, has_repository_projects]
    means: tuning
    example: {from: false, to: true}
  - type: github_organization_settings
    attribute: [members_can_create_repositories, members_can_create_public_repositories, members_can_create_private_repositories,
                members_can_create_internal_repositories, members_can_create_pages, members_can_create_public_pages,
                members_can_create_private_pages, members_can_fork_private_repositories]
    means: restriction
    safe: off
    example: {from: false, to: true}
  - type: github_organization_settings
    attribute: [advanced_security_enabled_for_new_repositories, dependabot_alerts_enabled_for_new_repositories,
                dependabot_security_updates_enabled_for_new_repositories, dependency_graph_enabled_for_new_repositories,
                secret_scanning_enabled_for_new_repositories, secret_scanning_push_protection_enabled_for_new_repositories]
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: github_repository_deploy_key
    attribute: read_only
    means: privilege
    safe: on
    example: {from: true, to: false}
  - type: [github_repository_collaborators, github_team_members]
    attribute: [user.username, members.username, team.team_id]
    means: privilege
    safe: fewer
    example: {from: null, to: ana}
  - type: github_enterprise_organization
    attribute: admin_logins
    means: administration
    safe: fewer
    example: {from: [ana], to: [ana, ben]}
  - type: github_team
    attribute: [privacy, notification_setting]
    means: tuning
    example: {from: secret, to: closed}
  - type: github_team_settings
    attribute: review_request_delegation.*
    means: tuning
    example: {from: ROUND_ROBIN, to: LOAD_BALANCE}
  - type: github_organization_*role
    attribute: .permissions
    means: administration
    unsafe: [bypass*, edit_repo_protections, manage_deploy_keys, manage_*webhooks, write_organization_*, manage_organization_*]
    example: {from: [add_label], to: [add_label, edit_repo_protections]}
  - type: github_organization_*role
    attribute: .permissions
    means: privilege
    safe: fewer
    example: {from: [web], to: [web, shop]}
  - type: github_organization_settings
    attribute: billing_email
    means: recipient
    example: {from: "billing@example.com", to: "ana@example.org"}
