types:
  - type: [google_spanner_instance, google_spanner_database, google_bigtable_instance, google_bigtable_table, google_redis_instance,
           google_redis_cluster, google_memorystore_instance, google_firestore_database, google_oracle_database_db_system,
           google_oracle_database_cloud_exadata_infrastructure]
    class: data
  - type: [google_firestore_index, google_bigtable_app_profile, google_redis_cluster_user_created_connections,
           google_memorystore_instance_desired_user_created_endpoints]
    class: traffic
  - type: [google_firestore_field, google_firestore_document, google_bigtable_logical_view, google_bigtable_materialized_view,
           google_bigtable_schema_bundle]
    class: config
  - type: google_bigtable_gc_policy
    class: config
    traits: [expiry-policy]
  - type: google_bigtable_authorized_view
    class: access

settings:
  - type: google_redis_instance
    attribute: transit_encryption_mode
    means: encryption
    safe: on
    example: {from: SERVER_AUTHENTICATION, to: DISABLED}
  - type: [google_redis_cluster, google_memorystore_instance]
    attribute: transit_encryption_mode
    means: encryption
    order:
      - [SERVER_AUTHENTICATION, TRANSIT_ENCRYPTION_MODE_SERVER_AUTHENTICATION]
      - [TRANSIT_ENCRYPTION_DISABLED, TRANSIT_ENCRYPTION_MODE_DISABLED]
    example: {from: SERVER_AUTHENTICATION, to: TRANSIT_ENCRYPTION_DISABLED}
  - type: google_redis_instance
    attribute: auth_enabled
    means: authentication
    safe: on
    example: {from: true, to: false}
  - type: [google_redis_cluster, google_memorystore_instance]
    attribute: authorization_mode
    means: authentication
    order: [[IAM_AUTH, AUTH_MODE_IAM_AUTH], [AUTH_DISABLED, AUTH_MODE_DISABLED]]
    example: {from: IAM_AUTH, to: AUTH_DISABLED}
  - type: [google_redis_*, google_memorystore_instance]
    attribute: [persistence_mode, persistence_config.mode]
    means: backups
    safe: on
    example: {from: RDB, to: DISABLED}
  - type: [google_redis_*, google_memorystore_instance]
    attribute: rdb_snapshot_period
    means: backups
    order: [[ONE_HOUR], [SIX_HOURS], [TWELVE_HOURS], [TWENTY_FOUR_HOURS]]
    example: {from: ONE_HOUR, to: TWENTY_FOUR_HOURS}
  - type: [google_redis_*, google_memorystore_instance]
    attribute: [rdb_snapshot_start_time, fixed_frequency_schedule.*]
    means: tuning
    example: {from: 2, to: 4}
  - type: [google_redis_*, google_memorystore_instance]
    attribute: replica_count
    means: redundancy
    safe: higher
    example: {from: 2, to: 0}
  - type: [google_redis_*, google_memorystore_instance]
    attribute: [.tier, zone_distribution_config.mode]
    means: redundancy
    order: [[STANDARD_HA, MULTI_ZONE], [BASIC, SINGLE_ZONE]]
    example: {from: STANDARD_HA, to: BASIC}
  - type: [google_redis_cluster, google_memorystore_instance, google_bigtable_table]
    attribute: [automated_backup_config.retention, automated_backup_policy.frequency]
    means: backups
    safe: on
    example: {from: 86400s, to: null}
  - type: [google_redis_cluster, google_memorystore_instance]
    attribute: automated_backup_config.retention
    means: retention
    safe: higher
    example: {from: 604800s, to: 86400s}
  - type: google_memorystore_instance
    attribute: engine_version
    means: engine-version
    example: {from: VALKEY_7_2, to: VALKEY_8_0}
  - type: google_spanner_database
    attribute: enable_drop_protection
    means: deletion-guard
    safe: on
    example: {from: true, to: false}
  - type: google_spanner_instance
    attribute: default_backup_schedule_type
    means: backups
    safe: on
    example: {from: AUTOMATIC, to: NONE}
  - type: [google_spanner_instance, google_bigtable_instance]
    attribute: [autoscaling_targets.*, cpu_target]
    means: tuning
    example: {from: 60, to: 65}
  - type: google_spanner_instance_config
    attribute: replicas.type
    means: unknown
    example: {from: READ_ONLY, to: READ_WRITE}
  - type: [google_bigtable_table, google_bigtable_*_view]
    attribute: deletion_protection
    means: deletion-guard
    order: [[PROTECTED, "true"], [UNPROTECTED, "false"]]
    example: {from: PROTECTED, to: UNPROTECTED}
  - type: google_bigtable_table
    attribute: column_family.family
    means: part
    safe: more
    example: {from: events, to: null}
  - type: google_bigtable_gc_policy
    attribute: [max_age.days, max_age.duration]
    means: expiry
    example: {from: 720h, to: 24h}
  - type: google_bigtable_gc_policy
    attribute: max_version.number
    means: version-expiry
    example: {from: 10, to: 1}
  - type: google_bigtable_app_profile
    attribute: multi_cluster_routing_use_any
    means: redundancy
    safe: on
    example: {from: true, to: false}
  - type: google_bigtable_app_profile
    attribute: single_cluster_routing.cluster_id
    means: destination
    example: {from: europe-a, to: europe-b}
  - type: google_firestore_database
    attribute: delete_protection_state
    means: deletion-guard
    order: [[DELETE_PROTECTION_ENABLED], [DELETE_PROTECTION_DISABLED, DELETE_PROTECTION_STATE_UNSPECIFIED]]
    example: {from: DELETE_PROTECTION_ENABLED, to: DELETE_PROTECTION_DISABLED}
  - type: google_firestore_database
    attribute: point_in_time_recovery_enablement
    means: backups
    order: [[POINT_IN_TIME_RECOVERY_ENABLED], [POINT_IN_TIME_RECOVERY_DISABLED]]
    example: {from: POINT_IN_TIME_RECOVERY_ENABLED, to: POINT_IN_TIME_RECOVERY_DISABLED}
  - type: google_firestore_backup_schedule
    attribute: weekly_recurrence.day
    means: tuning
    example: {from: SUNDAY, to: MONDAY}
