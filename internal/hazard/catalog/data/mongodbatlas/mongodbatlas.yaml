types:
  - type: [mongodbatlas_advanced_cluster, mongodbatlas_cluster, mongodbatlas_flex_cluster, mongodbatlas_serverless_instance,
           mongodbatlas_online_archive, mongodbatlas_cloud_backup_snapshot]
    class: data
  - type: [mongodbatlas_project, mongodbatlas_organization]
    class: data
    traits: [container]
  - type: mongodbatlas_auditing
    class: guard
    guards: audit
  - type: [mongodbatlas_cloud_backup_schedule, mongodbatlas_backup_compliance_policy]
    class: guard
    guards: backups
  - type: mongodbatlas_encryption_at_rest
    class: guard
    guards: encryption
  - type: mongodbatlas_alert_configuration
    class: guard
    guards: alerting
  - type: [mongodbatlas_database_user, mongodbatlas_custom_db_role, mongodbatlas_project_ip_access_list, mongodbatlas_access_list_api_key,
           mongodbatlas_*_assignment, mongodbatlas_*_invitation, mongodbatlas_team, mongodbatlas_federated_settings_*,
           mongodbatlas_cloud_provider_access_*]
    class: access
  - type: [mongodbatlas_network_peering, mongodbatlas_privatelink_endpoint*, mongodbatlas_third_party_integration,
           mongodbatlas_push_based_log_export]
    class: traffic
    traits: [joins]
  - type: [mongodbatlas_maintenance_window, mongodbatlas_search_index]
    class: config

settings:
  - type: mongodbatlas_*cluster
    attribute: [backup_enabled, cloud_backup, pit_enabled]
    means: backups
    safe: on
    example: {from: true, to: false}
  - type: mongodbatlas_*cluster
    attribute: [encryption_at_rest_provider, redact_client_log_data]
    means: hardening
    safe: on
    example: {from: AWS, to: NONE}
  - type: mongodbatlas_*cluster
    attribute: javascript_enabled
    means: hardening
    safe: off
    example: {from: false, to: true}
  - type: mongodbatlas_*cluster
    attribute: mongo_db_major_version
    means: engine-version
    example: {from: "7.0", to: "8.0"}
  - type: mongodbatlas_*cluster
    attribute: [instance_size, provider_instance_size_name]
    means: machine-size
    example: {from: M30, to: M10}
  - type: mongodbatlas_project_ip_access_list
    attribute: cidr_block
    means: exposure
    unsafe: "0.0.0.0/0"
    example: {from: 203.0.113.0/24, to: 0.0.0.0/0}
  - type: mongodbatlas_database_user
    attribute: role_name
    means: administration
    unsafe: [atlasadmin, root, dbadminanydatabase, readwriteanydatabase]
    example: {from: read, to: atlasAdmin}
  # A user without scopes may use every cluster of the project.
  - type: mongodbatlas_database_user
    attribute: scopes.name
    means: restriction
    safe: more
    example: {from: shop, to: null}
  - type: mongodbatlas_cloud_backup_schedule
    attribute: [retention_value, restore_window_days]
    means: retention
    safe: higher
    example: {from: 7, to: 1}
  - type: [mongodbatlas_cloud_backup_schedule, mongodbatlas_maintenance_window]
    attribute: [reference_hour_of_day, reference_minute_of_hour, day_of_week, hour_of_day]
    means: tuning
    example: {from: 3, to: 4}
