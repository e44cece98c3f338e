types:
  - type: [azurerm_mssql_server, azurerm_sql_server, azurerm_mariadb_server, azurerm_mysql_flexible_server, azurerm_mysql_server,
           azurerm_postgresql_flexible_server, azurerm_postgresql_server, azurerm_mssql_managed_instance, azurerm_cosmosdb_account,
           azurerm_cosmosdb_*_collection, azurerm_cosmosdb_*_container, azurerm_cosmosdb_*_table, azurerm_cosmosdb_*_keyspace,
           azurerm_cosmosdb_gremlin_graph, azurerm_cosmosdb_cassandra_datacenter, azurerm_redis_cache, azurerm_managed_redis,
           azurerm_search_service, azurerm_elastic_cloud_elasticsearch, azurerm_oracle_exadata_infrastructure]
    class: data
  - type: [azurerm_mssql_elasticpool, azurerm_mssql_job_agent]
    class: traffic
  - type: [azurerm_*_virtual_network_rule, azurerm_redis_linked_server]
    class: traffic
    traits: [joins]
  - type: [azurerm_mssql_failover_group, azurerm_mssql_managed_instance_failover_group]
    class: guard
    guards: redundancy
  - type: [azurerm_*_extended_auditing_policy, azurerm_mssql_server_microsoft_support_auditing_policy]
    class: guard
    guards: audit
  - type: azurerm_*_security_alert_policy
    class: guard
    guards: detection
  - type: [azurerm_*_vulnerability_assessment, azurerm_*_transparent_data_encryption, azurerm_postgresql_server_key]
    class: guard
    guards: hardening
  - type: [azurerm_mssql_database_vulnerability_assessment_rule_baseline, azurerm_synapse_sql_pool_vulnerability_assessment_baseline]
    class: guard
    guards: hardening
    traits: [excludes]
  # A new parameter, step or trigger acts on a server that exists.
  - type: [azurerm_*_flexible_server_configuration, azurerm_postgresql_configuration, azurerm_cosmosdb_postgresql_*_configuration,
           azurerm_mssql_job_step, azurerm_cosmosdb_sql_trigger, azurerm_mssql_managed_instance_start_stop_schedule]
    class: config
    traits: [joins]
  - type: [azurerm_cosmosdb_sql_function, azurerm_cosmosdb_sql_stored_procedure, azurerm_mssql_job, azurerm_mssql_job_target_group,
           azurerm_mssql_virtual_machine, azurerm_mssql_virtual_machine_group, azurerm_database_migration_project]
    class: config

settings:
  - type: azurerm_*_auditing_policy
    attribute: [.enabled, log_monitoring_enabled]
    means: audit
    safe: on
    example: {from: true, to: false}
  - type: azurerm_*_extended_auditing_policy
    attribute: audit_actions_and_groups
    means: audit
    safe: more
    example: {from: [BATCH_COMPLETED_GROUP, FAILED_DATABASE_AUTHENTICATION_GROUP], to: [BATCH_COMPLETED_GROUP]}
  - type: azurerm_*_extended_auditing_policy
    attribute: predicate_expression
    means: audit
    safe: fewer
    example: {from: null, to: "statement <> 'select 1'"}
  - type: [azurerm_*_extended_auditing_policy, azurerm_*_security_alert_policy]
    attribute: [retention_in_days, retention_days]
    means: retention-or-forever
    safe: higher
    example: {from: 0, to: 30}
  - type: azurerm_*_auditing_policy
    attribute: [storage_endpoint, blob_storage_endpoint]
    means: recipient
    example: {from: "https://audit.blob.core.windows.net", to: "https://other.blob.core.windows.net"}
  - type: [azurerm_mssql_*, azurerm_*_security_alert_policy]
    attribute: [threat_detection_policy.state, .state, .policy_state]
    means: detection
    safe: on
    example: {from: Enabled, to: Disabled}
  - attribute: threat_detection_policy.retention_days
    means: retention-or-forever
    safe: higher
    example: {from: 0, to: 30}
  - attribute: disabled_alerts
    means: detection
    safe: fewer
    example: {from: [], to: [Sql_Injection]}
  - attribute: [email_account_admins, email_account_admins_enabled, email_subscription_admins, email_subscription_admins_enabled]
    means: alerting
    safe: on
    example: {from: true, to: false}
  - attribute: [email_addresses, recurring_scans.emails]
    means: alerting
    safe: more
    example: {from: [security@example.com], to: []}
  - attribute: [recurring_scans.enabled, ledger_enabled]
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: azurerm_mssql_*
    attribute: [weekly_retention, monthly_retention, yearly_retention]
    means: retention
    safe: higher
    example: {from: P4W, to: P1W}
  - type: azurerm_mssql_*
    attribute: [weekly_retention, monthly_retention, yearly_retention]
    means: backups
    unsafe: pt0s
    example: {from: P4W, to: PT0S}
  - type: [azurerm_mssql_database, azurerm_mssql_managed_instance, azurerm_synapse_sql_pool, azurerm_cosmosdb_account]
    attribute: [.storage_account_type, backup.storage_redundancy]
    means: redundancy
    order: [[GeoZone, GZRS], [Geo, GRS], [Zone, ZRS], [Local, LRS]]
    example: {from: GeoZone, to: Local}
  - type: [azurerm_mssql_database, azurerm_mssql_elasticpool, azurerm_mssql_managed_instance, azurerm_*_flexible_server,
           azurerm_postgresql_server]
    attribute: .sku_name
    means: machine-size
    example: {from: GP_Gen5_2, to: GP_Gen5_4}
  - type: [azurerm_mssql_database, azurerm_mssql_elasticpool]
    attribute: [read_replica_count, high_availability_replica_count]
    means: redundancy
    safe: higher
    example: {from: 2, to: 1}
  - type: azurerm_mssql_database
    attribute: read_scale
    means: capacity
    safe: on
    example: {from: true, to: false}
  - type: azurerm_mssql_*
    attribute: maintenance_configuration_name
    means: tuning
    example: {from: SQL_Default, to: SQL_WestEurope_DB_1}
  - type: azurerm_mssql_*
    attribute: [auto_pause_delay_in_minutes, grace_minutes]
    means: unknown
    example: {from: -1, to: 60}
  - type: azurerm_mssql_*failover_group
    attribute: read_write_endpoint_failover_policy.mode
    means: redundancy
    order: [[Automatic], [Manual]]
    example: {from: Automatic, to: Manual}
  - type: azurerm_mssql_failover_group
    attribute: databases
    means: redundancy
    safe: more
    example: {from: [orders, users], to: [orders]}
  - type: [azurerm_mssql_server, azurerm_mssql_managed_instance]
    attribute: [azuread_administrator.object_id, azure_active_directory_administrator.object_id]
    means: unknown
    example: {from: 5f1c0d2e, to: 9b7a41c3}
  - type: azurerm_*_server
    attribute: .version
    means: engine-version
    example: {from: "15", to: "16"}
  - attribute: [.redis_version, .mongo_server_version]
    means: engine-version
    example: {from: "6", to: "7"}
  - attribute: high_availability.mode
    means: redundancy
    safe: on
    example: {from: ZoneRedundant, to: null}
  - attribute: high_availability.mode
    means: redundancy
    order: [[ZoneRedundant], [SameZone]]
    example: {from: ZoneRedundant, to: SameZone}
  - attribute: [auto_grow_enabled, auto_inflate_enabled, io_scaling_enabled, burst_capacity_enabled]
    means: capacity
    safe: on
    example: {from: true, to: false}
  - type: [azurerm_*_flexible_server_configuration, azurerm_postgresql_configuration]
    named: require_secure_transport
    means: encryption
    unsafe: off
    example: {from: "on", to: "off"}
  - type: azurerm_*_flexible_server_configuration
    named: [audit_log_enabled, pgaudit.log, pgaudit.log_catalog]
    means: audit
    safe: on
    example: {from: "on", to: "off"}
  - type: azurerm_*_flexible_server_configuration
    named: audit_log_exclude_users
    means: audit
    safe: fewer
    example: {from: null, to: app}
  - type: [azurerm_*_flexible_server_configuration, azurerm_postgresql_configuration]
    named: [log_connections, log_disconnections, log_checkpoints, log_duration, log_lock_waits, slow_query_log, error_server_log_file,
            logfiles.download_enable]
    means: logging
    safe: on
    example: {from: "on", to: "off"}
  - type: [azurerm_*_flexible_server_configuration, azurerm_postgresql_configuration]
    named: log_statement
    means: logging
    order: [[all], [mod], [ddl], [none]]
    example: {from: all, to: none}
  - type: [azurerm_*_flexible_server_configuration, azurerm_postgresql_configuration]
    named: [connection_throttling, connection_throttle.enable]
    means: hardening
    safe: on
    example: {from: "on", to: "off"}
  - type: azurerm_*_flexible_server_configuration
    named: [local_infile, log_bin_trust_function_creators]
    means: hardening
    safe: off
    example: {from: "OFF", to: "ON"}
  - type: azurerm_*_flexible_server_configuration
    named: password_encryption
    means: hardening
    order: [[scram-sha-256], [md5]]
    example: {from: scram-sha-256, to: md5}
  - type: azurerm_*_flexible_server_configuration
    named: ssl_min_protocol_version
    means: hardening
    order: [[TLSv1.3], [TLSv1.2]]
    example: {from: TLSv1.3, to: TLSv1.2}
  - type: azurerm_*_flexible_server_configuration
    named: tls_version
    means: hardening
    unsafe: [tlsv1, tlsv1.1, "*tlsv1.1*"]
    example: {from: TLSv1.2, to: "TLSv1,TLSv1.1,TLSv1.2"}
  - type: azurerm_*_flexible_server_configuration
    named: [work_mem, maintenance_work_mem, effective_cache_size, effective_io_concurrency, random_page_cost, default_statistics_target,
            checkpoint_completion_target, max_wal_size, autovacuum_naptime, autovacuum_vacuum_scale_factor,
            autovacuum_analyze_scale_factor, autovacuum_vacuum_cost_limit, log_min_duration_statement, log_autovacuum_min_duration,
            long_query_time, innodb_io_capacity, tmp_table_size, table_open_cache, sort_buffer_size, join_buffer_size]
    means: tuning
    example: {from: "4096", to: "8192"}
  - type: azurerm_cosmosdb_*
    attribute: [default_ttl, analytical_storage_ttl]
    means: expiry
    example: {from: 2592000, to: 86400}
  - type: azurerm_cosmosdb_mongo_collection
    attribute: default_ttl_seconds
    means: expiry
    example: {from: 2592000, to: 86400}
  - type: azurerm_cosmosdb_account
    attribute: is_virtual_network_filter_enabled
    means: restriction
    safe: on
    example: {from: true, to: false}
  - type: azurerm_cosmosdb_account
    attribute: is_virtual_network_filter_enabled
    means: exposure
    safe: on
    usual: true
    unless: ip_range_filter
    example: {from: true, to: false}
  - type: azurerm_cosmosdb_account
    attribute: access_key_metadata_writes_enabled
    means: hardening
    safe: off
    example: {from: false, to: true}
  - type: azurerm_cosmosdb_account
    attribute: geo_location.location
    means: redundancy
    safe: more
    example: {from: northeurope, to: null}
  - type: azurerm_cosmosdb_account
    attribute: multiple_write_locations_enabled
    means: redundancy
    safe: on
    example: {from: true, to: false}
  - type: azurerm_cosmosdb_account
    attribute: [backup.type, backup.tier]
    means: backups
    order: [[Continuous, Continuous30Days], [Continuous7Days], [Periodic]]
    example: {from: Continuous, to: Periodic}
  - type: [azurerm_cosmosdb_account, azurerm_mssql_database]
    attribute: [backup.interval_in_minutes, backup_interval_in_hours]
    means: backups
    safe: lower
    example: {from: 12, to: 24}
  - type: azurerm_cosmosdb_account
    attribute: consistency_level
    means: restriction
    order: [[Strong], [BoundedStaleness], [Session], [ConsistentPrefix], [Eventual]]
    example: {from: Strong, to: Eventual}
  - type: azurerm_cosmosdb_*
    attribute: [max_interval_in_seconds, max_staleness_prefix, excluded_path.path]
    means: unknown
    example: {from: 5, to: 300}
  - type: azurerm_redis_cache
    attribute: non_ssl_port_enabled
    means: encryption
    safe: off
    example: {from: false, to: true}
  - type: azurerm_redis_cache
    attribute: redis_configuration.authentication_enabled
    means: authentication
    safe: on
    example: {from: true, to: false}
  - type: azurerm_redis_cache
    attribute: [rdb_backup_enabled, aof_backup_enabled]
    means: backups
    safe: on
    example: {from: true, to: false}
  - type: azurerm_redis_cache
    attribute: rdb_backup_frequency
    means: backups
    safe: lower
    example: {from: 60, to: 1440}
  - type: azurerm_redis_cache
    attribute: [replicas_per_primary, replicas_per_master]
    means: redundancy
    safe: higher
    example: {from: 2, to: 1}
  - type: azurerm_redis_cache
    attribute: shard_count
    means: capacity
    safe: higher
    example: {from: 4, to: 2}
  - type: azurerm_redis_cache
    attribute: .sku_name
    means: capacity
    order: [[Premium], [Standard], [Basic]]
    example: {from: Premium, to: Basic}
  - type: azurerm_redis_cache
    attribute: [patch_schedule.*, maxmemory_reserved, maxmemory_delta, maxfragmentationmemory_reserved]
    means: tuning
    example: {from: Sunday, to: Saturday}
  - type: [azurerm_managed_redis, azurerm_redis_enterprise_database]
    attribute: client_protocol
    means: encryption
    unsafe: plaintext
    example: {from: Encrypted, to: Plaintext}
  - type: azurerm_redis_firewall_rule
    attribute: [start_ip, end_ip]
    means: allow-list
    unsafe: ["0.0.0.0", "255.255.255.255"]
    example: {from: 203.0.113.9, to: 255.255.255.255}
  - type: azurerm_mssql_virtual_machine
    attribute: sql_connectivity_type
    means: endpoint
    order: [[LOCAL, PRIVATE], [PUBLIC]]
    example: {from: LOCAL, to: PUBLIC}
  - type: azurerm_mssql_virtual_machine
    attribute: [lock_pages_in_memory_enabled, adhoc_workloads_optimization_enabled, instant_file_initialization_enabled]
    means: tuning
    example: {from: false, to: true}
  - type: azurerm_mssql_database
    attribute: long_term_retention_policy.week_of_year
    means: tuning
    example: {from: 1, to: 2}
