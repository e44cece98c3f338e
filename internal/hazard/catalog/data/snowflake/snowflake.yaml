types:
  - type: [snowflake_database, snowflake_schema, snowflake_table, snowflake_hybrid_table, snowflake_dynamic_table,
           snowflake_stage_internal]
    class: data
  - type: [snowflake_account, snowflake_managed_account]
    class: data
    traits: [container]
  # A warehouse only computes.
  - type: [snowflake_warehouse*, snowflake_compute_pool, snowflake_task, snowflake_pipe, snowflake_view, snowflake_materialized_view,
           snowflake_external_table, snowflake_stage_external_*]
    class: traffic
  - type: [snowflake_share, snowflake_listing, snowflake_failover_group, snowflake_storage_integration*, snowflake_api_integration*,
           snowflake_external_access_integration, snowflake_*notification_integration]
    class: traffic
    traits: [joins]
  - type: [snowflake_grant_*, snowflake_account_role, snowflake_database_role, snowflake_user, snowflake_service_user,
           snowflake_legacy_service_user, snowflake_user_public_keys, snowflake_saml2_integration, snowflake_scim_integration,
           snowflake_*oauth_integration*]
    class: access
  - type: snowflake_secret_with_*
    class: access
    traits: [secret]
  - type: snowflake_*authentication_policy*
    class: guard
    guards: authentication
  - type: [snowflake_*password_policy*, snowflake_*session_policy*]
    class: guard
    guards: hardening
  - type: [snowflake_masking_policy, snowflake_row_access_policy, snowflake_table_column_masking_policy_application]
    class: guard
    guards: boundary
  - type: [snowflake_network_policy*, snowflake_network_rule, snowflake_resource_monitor]
    class: guard
    guards: restriction
  - type: [snowflake_file_format*, snowflake_*_parameter, snowflake_tag, snowflake_tag_association]
    class: config

settings:
  - attribute: data_retention_time_in_days
    means: retention
    safe: higher
    example: {from: 30, to: 1}
  - attribute: data_retention_time_in_days
    means: versioning
    safe: on
    example: {from: 30, to: 0}
  - type: snowflake_warehouse
    attribute: [auto_suspend, scaling_policy, statement_timeout_in_seconds, statement_queued_timeout_in_seconds]
    means: tuning
    example: {from: 60, to: 300}
  - type: snowflake_warehouse
    attribute: warehouse_size
    means: capacity
    order: [[XXLARGE], [XLARGE], [LARGE], [MEDIUM], [SMALL], [XSMALL]]
    example: {from: XXLARGE, to: XSMALL}
  - type: snowflake_grant_account_role
    attribute: role_name
    means: administration
    unsafe: [accountadmin, securityadmin, sysadmin, orgadmin, useradmin]
    example: {from: ANALYST, to: ACCOUNTADMIN}
  - type: snowflake_grant_*
    attribute: all_privileges
    means: administration
    safe: off
    example: {from: false, to: true}
  - type: snowflake_grant_*
    attribute: with_grant_option
    means: privilege
    safe: off
    example: {from: false, to: true}
  - type: snowflake_network_policy
    attribute: allowed_ip_list
    means: fence
    safe: narrower
    unless: allowed_network_rule_list
    example: {from: [203.0.113.0/24], to: []}
  - type: snowflake_*user
    attribute: disabled
    means: credential
    safe: on
    example: {from: true, to: false}
  - type: snowflake_share
    attribute: accounts
    means: allow-list
    safe: fewer
    example: {from: [acme.eu], to: [acme.eu, partner.main]}
  - type: snowflake_resource_monitor
    attribute: credit_quota
    means: restriction
    safe: lower
    example: {from: 100, to: 10000}
  # Queries and logins go by the name.
  - attribute: .name
    means: unknown
    example: {from: orders, to: orders_old}

starts:
  - type: snowflake_stage*
    attribute: .url
    is: "*://*"
    means: unknown
  - type: snowflake_*parameter
    attribute: .key
    is: ["*retention*", "*policy*", allow_*, require_*, prevent_*, "*mfa*"]
    means: unknown
