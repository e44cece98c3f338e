types:
  - type: [datadog_security_monitoring_rule, datadog_security_monitoring_rule_json, datadog_security_monitoring_default_rule,
           datadog_security_monitoring_filter, datadog_cloud_configuration_rule, datadog_cloud_workload_security_agent_rule,
           datadog_csm_threats_*, datadog_appsec_waf_custom_rule, datadog_agentless_scanning_*]
    class: guard
    guards: detection
  - type: [datadog_security_monitoring_suppression, datadog_appsec_waf_exclusion_filter, datadog_security_findings_mute_rule]
    class: guard
    guards: detection
    traits: [excludes]
  - type: datadog_sensitive_data_scanner_*
    class: guard
    guards: hardening
  - type: [datadog_ip_allowlist, datadog_domain_allowlist, datadog_logs_restriction_query]
    class: guard
    guards: restriction
  - type: [datadog_user, datadog_user_role, datadog_role, datadog_team, datadog_team_membership, datadog_team_permission_setting,
           datadog_service_account, datadog_authn_mapping, datadog_restriction_policy, datadog_organization_settings,
           datadog_integration_aws_account, datadog_integration_azure, datadog_integration_gcp, datadog_integration_gcp_sts]
    class: access
  - type: [datadog_api_key, datadog_application_key, datadog_service_account_application_key]
    class: access
    traits: [secret, generated-secret]
  - type: datadog_child_organization
    class: data
    traits: [container]
  - type: datadog_role
    traits: [starts-empty]
  - type: [datadog_user_role, datadog_authn_mapping]
    traits: [membership]

settings:
  - type: datadog_security_monitoring_*
    attribute: case.notifications
    means: alerting
    safe: more
    example: {from: ["@pagerduty-security"], to: []}
  - type: datadog_security_monitoring_*
    attribute: [case.status, custom_status]
    means: alerting
    order: [[critical], [high], [medium], [low], [info]]
    example: {from: critical, to: info}
  - type: datadog_ip_allowlist
    attribute: cidr_block
    means: allow-list
    safe: fewer
    example: {from: 203.0.113.0/24, to: 0.0.0.0/0}
  - type: [datadog_user, datadog_service_account]
    attribute: disabled
    means: credential
    safe: on
    example: {from: true, to: false}
  - type: datadog_role
    attribute: [permission.id, permission.name]
    means: privilege
    safe: fewer
    example: {from: null, to: logs_write_archives}
  - type: datadog_organization_settings
    attribute: [saml.enabled, saml_strict_mode.enabled]
    means: authentication
    safe: on
    example: {from: true, to: false}
  - type: datadog_organization_settings
    attribute: [private_widget_share, saml_autocreate_users_domains.enabled]
    means: restriction
    safe: off
    example: {from: false, to: true}
  - type: datadog_organization_settings
    attribute: saml_autocreate_access_role
    means: administration
    order: [[ro, st], [adm]]
    example: {from: ro, to: adm}
  - type: datadog_user
    attribute: access_role
    means: administration
    unsafe: adm
    example: {from: st, to: adm}
  - type: datadog_role
    attribute: permission.name
    means: administration
    unsafe: [admin, user_access_manage, org_management, api_keys_write, service_account_write]
    example: {from: monitors_read, to: user_access_manage}
  - type: datadog_security_monitoring_rule
    attribute: [case.name, has_extended_title]
    means: cosmetic
    example: {from: Shop, to: Web shop}
  - type: datadog_security_monitoring_rule
    attribute: .message
    means: cosmetic
    example: {from: Shop, to: Web shop}
  - type: datadog_security_monitoring_rule
    attribute: .message
    means: alerting
    safe: more
    parts: '@[\w.@-]*\w'
    example: {from: "Ask @pagerduty-security", to: Ask security}
  - type: datadog_ip_allowlist
    attribute: .enabled
    means: boundary
    safe: on
    example: {from: true, to: false}
  - type: datadog_restriction_policy
    attribute: bindings.principals
    means: privilege
    safe: fewer
    example: {from: ["team:ops"], to: ["team:ops", "org:acme"]}
  - type: [datadog_integration_aws, datadog_integration_azure, datadog_integration_gcp*]
    attribute: [host_tags, automute]
    means: tuning
    example: {from: false, to: true}
  - type: datadog_user
    attribute: send_user_invitation
    means: tuning
    example: {from: true, to: false}
  - type: datadog_integration_*
    attribute: [cspm_resource_collection_enabled, cspm_enabled, is_cspm_enabled, cloud_security_posture_management_collection]
    means: detection
    safe: on
    example: {from: true, to: false}
