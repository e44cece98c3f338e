types:
  - type: [databricks_catalog, databricks_schema, databricks_sql_table, databricks_volume, databricks_secret_scope,
           databricks_registered_model]
    class: data
  - type: [databricks_metastore, databricks_mws_workspaces]
    class: data
    traits: [container]
  # These only compute.
  - type: [databricks_cluster, databricks_instance_pool, databricks_sql_endpoint, databricks_job, databricks_pipeline,
           databricks_model_serving]
    class: traffic
  - type: [databricks_share, databricks_recipient, databricks_external_location, databricks_connection, databricks_mount]
    class: traffic
    traits: [joins]
  - type: [databricks_grant, databricks_grants, databricks_permissions, databricks_*permission_assignment,
           databricks_access_control_rule_set, databricks_entitlements, databricks_group, databricks_group_*, databricks_user,
           databricks_user_*, databricks_service_principal, databricks_service_principal_role, databricks_secret_acl,
           databricks_storage_credential, databricks_instance_profile]
    class: access
  - type: databricks_secret
    class: access
    traits: [secret]
  - type: [databricks_token, databricks_obo_token, databricks_service_principal_secret]
    class: access
    traits: [secret, generated-secret]
  - type: [databricks_cluster_policy, databricks_ip_access_list]
    class: guard
    guards: restriction
  - type: databricks_mws_log_delivery
    class: guard
    guards: audit
  - type: [databricks_notebook, databricks_repo, databricks_workspace_file, databricks_library, databricks_global_init_script,
           databricks_workspace_conf]
    class: config
  - type: [databricks_dashboard, databricks_sql_dashboard, databricks_sql_query, databricks_sql_visualization, databricks_sql_widget,
           databricks_query]
    class: cosmetic

settings:
  - ends: privileges
    means: administration
    unsafe: all_privileges
    example: {at: databricks_grants.grant.privileges, from: [], to: [ALL_PRIVILEGES]}
  - type: [databricks_cluster, databricks_sql_endpoint]
    attribute: [autotermination_minutes, auto_stop_mins]
    means: tuning
    example: {from: 20, to: 60}
  - type: databricks_cluster
    attribute: num_workers
    means: headcount
    safe: higher
    example: {from: 4, to: 2}
  - type: databricks_cluster
    attribute: data_security_mode
    means: hardening
    unsafe: [none, no_isolation]
    example: {from: USER_ISOLATION, to: NONE}
  - type: databricks_cluster
    attribute: spark_version
    means: release
    example: {from: 14.3.x-scala2.12, to: 15.4.x-scala2.12}
  - type: databricks_job
    attribute: pause_status
    means: running
    order: [[UNPAUSED], [PAUSED]]
    example: {from: UNPAUSED, to: PAUSED}
  - type: databricks_catalog
    attribute: isolation_mode
    means: restriction
    order: [[ISOLATED], [OPEN]]
    example: {from: ISOLATED, to: OPEN}
