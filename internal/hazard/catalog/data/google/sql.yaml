types:
  - type: [google_sql_database_instance, google_sql_database, google_alloydb_cluster, google_alloydb_backup]
    class: data
  - type: google_sql_ssl_cert
    class: access
    traits: [secret, generated-secret]
  - type: google_sql_source_representation_instance
    class: config

settings:
  - type: [google_sql_database_instance, google_alloydb_instance]
    attribute: ssl_mode
    means: encryption
    safe: on
    example: {from: ENCRYPTED_ONLY, to: ALLOW_UNENCRYPTED_AND_ENCRYPTED}
  - type: google_sql_database_instance
    attribute: ssl_mode
    means: authentication
    order: [[TRUSTED_CLIENT_CERTIFICATE_REQUIRED], [ENCRYPTED_ONLY]]
    example: {from: TRUSTED_CLIENT_CERTIFICATE_REQUIRED, to: ENCRYPTED_ONLY}
  - type: [google_sql_database_instance, google_database_migration_service_connection_profile]
    attribute: [ip_configuration.ipv4_enabled, ip_config.enable_ipv4]
    means: endpoint
    safe: off
    example: {from: false, to: true}
  - type: google_sql_database_instance
    attribute: [point_in_time_recovery_enabled, binary_log_enabled]
    means: backups
    safe: on
    example: {from: true, to: false}
  - type: google_sql_database_instance
    attribute: [retain_backups_on_delete, final_backup_config.enabled]
    means: deletion-guard
    safe: on
    example: {from: true, to: false}
  - type: google_sql_database_instance
    attribute: [settings.tier, settings.edition]
    means: machine-size
    example: {from: db-custom-2-7680, to: db-custom-4-15360}
  - type: google_sql_database_instance
    attribute: settings.disk_size
    means: storage-size
    safe: higher
    example: {from: 100, to: 20}
  - type: google_sql_database_instance
    attribute: disk_autoresize
    means: redundancy
    safe: on
    example: {from: true, to: false}
  - type: google_sql_database_instance
    attribute: connector_enforcement
    means: restriction
    order: [[REQUIRED], [NOT_REQUIRED]]
    example: {from: REQUIRED, to: NOT_REQUIRED}
  - type: google_sql_database_instance
    attribute: data_api_access
    means: allow-list
    unsafe: [allow_data_api]
    example: {from: DISALLOW_DATA_API, to: ALLOW_DATA_API}
  - type: google_sql_database_instance
    attribute: sql_server_audit_config.bucket
    means: audit
    safe: on
    example: {from: "gs://acme-audit", to: null}
  - type: [google_sql_database_instance, google_sql_user]
    attribute: [enable_password_policy, disallow_username_substring, enable_failed_attempts_check]
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: google_sql_database_instance
    attribute: [password_validation_policy.min_length, password_validation_policy.reuse_interval]
    means: hardening
    safe: higher
    example: {from: 14, to: 6}
  - type: google_sql_database_instance
    attribute: password_validation_policy.complexity
    means: hardening
    order: [[COMPLEXITY_DEFAULT], [COMPLEXITY_UNSPECIFIED]]
    example: {from: COMPLEXITY_DEFAULT, to: COMPLEXITY_UNSPECIFIED}
  - type: google_sql_database_instance
    attribute: [settings.time_zone, password_change_interval]
    means: unknown
    example: {from: UTC, to: Tokyo Standard Time}
  - type: [google_sql_database_instance, google_alloydb_*]
    attribute: [query_plans_per_minute, query_string_length, record_application_tags, record_client_address,
                backup_configuration.start_time, deny_maintenance_period.*, maintenance_update_policy.*, weekly_schedule.start_times.*]
    means: tuning
    example: {from: 5, to: 10}
  - type: google_sql_database_instance
    attribute: authorized_networks.value
    means: allow-list
    safe: fewer
    example: {from: 203.0.113.4/32, to: 203.0.113.0/24}
  - type: google_sql_database_instance
    attribute: authorized_networks.name
    means: cosmetic
    example: {from: office, to: Berlin office}
  - type: google_alloydb_instance
    attribute: authorized_external_networks.cidr_range
    means: allow-list
    safe: fewer
    example: {from: null, to: 203.0.113.0/24}
  - type: google_alloydb_instance
    attribute: [machine_config.cpu_count, machine_config.machine_type]
    means: machine-size
    example: {from: 4, to: 8}
  - type: [google_alloydb_user, google_sql_user]
    attribute: database_roles
    means: privilege
    safe: fewer
    example: {from: [pg_monitor], to: [pg_monitor, pg_write_all_data]}
  - type: [google_alloydb_user, google_sql_user]
    attribute: database_roles
    means: administration
    unsafe: ["*superuser"]
    example: {from: [], to: [cloudsqlsuperuser]}
  - type: google_sql_database_instance
    named: [cloudsql.enable_pgaudit, pgaudit.log, cloudsql_mysql_audit]
    means: audit
    safe: on
    example: {from: "on", to: "off"}
  - type: google_sql_database_instance
    named: [log_connections, log_disconnections, log_checkpoints, log_lock_waits, log_statement, log_hostname, log_duration,
            slow_query_log, general_log, log_output]
    means: logging
    safe: on
    example: {from: "on", to: "off"}
  - type: google_sql_database_instance
    named: log_statement
    means: logging
    order: [[all], [mod], [ddl], [none]]
    example: {from: all, to: none}
  - type: google_sql_database_instance
    named: [log_min_messages, log_min_error_statement]
    means: logging
    order: [[info, notice], [warning], [error], [log], [fatal], [panic]]
    example: {from: info, to: panic}
  - type: google_sql_database_instance
    named: log_error_verbosity
    means: logging
    order: [[verbose], [default], [terse]]
    example: {from: verbose, to: terse}
  - type: google_sql_database_instance
    named: [cloudsql.iam_authentication, cloudsql_iam_authentication]
    means: authentication
    safe: on
    example: {from: "on", to: "off"}
  - type: google_sql_database_instance
    named: skip_show_database
    means: hardening
    safe: on
    example: {from: "on", to: "off"}
  - type: google_sql_database_instance
    named: local_infile
    means: hardening
    safe: off
    example: {from: "off", to: "on"}
  - type: google_sql_database_instance
    words: [cross db ownership chaining, contained database authentication, external scripts enabled, remote access]
    means: hardening
    safe: off
    example: {at: google_sql_database_instance.remote_access, from: "off", to: "on"}
  - type: google_sql_database_instance
    named: password_encryption
    means: hardening
    order: [[scram-sha-256], [md5]]
    example: {from: scram-sha-256, to: md5}
  - type: google_sql_database_instance
    named: [work_mem, maintenance_work_mem, effective_cache_size, random_page_cost, default_statistics_target, long_query_time,
            log_min_duration_statement, log_autovacuum_min_duration, autovacuum_vacuum_scale_factor, autovacuum_analyze_scale_factor,
            autovacuum_vacuum_cost_limit, checkpoint_completion_target, sort_buffer_size, join_buffer_size, tmp_table_size]
    means: tuning
    example: {from: "4096", to: "8192"}
  # Changing one of these restarts the database.
  - type: google_sql_database_instance
    named: [max_connections, shared_buffers, max_worker_processes, max_wal_senders, max_replication_slots, innodb_buffer_pool_size]
    means: unknown
    example: {from: "200", to: "400"}
  - type: google_sql_database_instance
    attribute: [.settings.pricing_plan, target_metrics.target_value, read_pool_auto_scale_config.disable_scale_in]
    means: tuning
    example: {from: 0.5, to: 0.6}
