types:
  - type: [grafana_cloud_stack, grafana_organization]
    class: data
    traits: [container]
  - type: [grafana_dashboard, grafana_apps_dashboard_*, grafana_apps_playlist_*, grafana_library_panel, grafana_annotation,
           grafana_playlist, grafana_message_template, grafana_organization_preferences]
    class: cosmetic
  - type: [grafana_folder, grafana_data_source_config, grafana_data_source_cache_config, grafana_cloud_plugin_installation, grafana_k6_*,
           grafana_machine_learning_job, grafana_machine_learning_holiday, grafana_machine_learning_outlier_detector]
    class: config
  - type: grafana_data_source
    class: traffic
  - type: [grafana_dashboard_public, grafana_*_permission, grafana_*_permission_item, grafana_data_source_config_lbac_rules, grafana_role,
           grafana_role_assignment*, grafana_team, grafana_team_external_group, grafana_user, grafana_*service_account,
           grafana_cloud_access_policy, grafana_cloud_org_member, grafana_sso_settings, grafana_scim_config]
    class: access
  - type: grafana_*_token
    class: access
    traits: [secret, generated-secret]
  - type: [grafana_*_permission_item, grafana_role_assignment_item, grafana_team_external_group]
    traits: [membership]

settings:
  - type: grafana_dashboard_public
    attribute: is_enabled
    means: exposure
    safe: off
    example: {from: false, to: true}
  - type: grafana_data_source
    attribute: .url
    means: destination
    example: {from: "https://metrics.example.com", to: "https://metrics.example.org"}
  - type: grafana_*service_account
    attribute: is_disabled
    means: credential
    safe: on
    example: {from: true, to: false}
  - type: grafana_sso_settings
    attribute: tls_skip_verify_insecure
    means: encryption
    safe: off
    example: {from: false, to: true}
  - attribute: [basic_auth_enabled, define_allowed_groups, define_allowed_teams_ids, force_use_graph_api, fail_if_ssl, fail_if_not_ssl,
                filter_by_trace_id, workdays_only]
    means: unknown
    example: {from: false, to: true}
  - type: grafana_organization
    attribute: [editors, viewers]
    means: privilege
    safe: fewer
    example: {from: [ana], to: [ana, ben]}
  - type: grafana_team
    attribute: [preferences.*, .email]
    means: cosmetic
    example: {from: Shop, to: Web shop}
  - type: grafana_dashboard_public
    attribute: .share
    means: exposure
    order: [[email], [public]]
    example: {from: email, to: public}
  - type: grafana_sso_settings
    attribute: [allowed_organizations, allowed_domains, allowed_groups, team_ids]
    means: authentication
    safe: more
    example: {from: acme, to: null}
  - type: grafana_sso_settings
    attribute: allow_assign_grafana_admin
    means: administration
    safe: off
    example: {from: false, to: true}
  - type: grafana_sso_settings
    attribute: [oauth2_settings.name, saml_settings.name, auto_login]
    means: tuning
    example: {from: false, to: true}
  - type: grafana_sso_settings
    attribute: [auth_url, token_url, api_url, idp_metadata_url]
    means: recipient
    example: {from: "https://a.example.com", to: "https://b.example.org"}
  - type: grafana_*_token
    attribute: seconds_to_live
    means: hardening
    safe: on
    example: {from: 86400, to: 0}
  - type: grafana_cloud_access_policy
    attribute: allowed_subnets
    means: fence
    safe: narrower
    example: {from: ["203.0.113.0/24"], to: []}
