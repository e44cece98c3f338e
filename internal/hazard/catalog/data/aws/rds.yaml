types:
  - type: [aws_db_instance, aws_rds_cluster, aws_rds_global_cluster, aws_docdb_cluster, aws_neptune_cluster, aws_db_snapshot,
           aws_db_cluster_snapshot, aws_db_snapshot_copy, aws_rds_cluster_snapshot_copy, aws_rds_shard_group, aws_neptunegraph_graph,
           aws_odb_cloud_exadata_infrastructure]
    class: data
  - type: aws_rds_cluster_instance
    class: traffic
  - type: aws_db_instance_automated_backups_replication
    class: guard
    guards: backups
  - type: [aws_rds_integration, aws_redshift_integration]
    class: traffic
    traits: [joins]
  - type: aws_rds_export_task
    class: config
    traits: [joins]
  - type: [aws_rds_certificate, aws_rds_instance_state, aws_rds_custom_db_engine_version]
    class: config

settings:
  - type: aws_*parameter_group
    named: [rds.force_ssl, require_secure_transport, require_ssl, tls]
    means: encryption
    safe: on
    example: {from: on, to: off}
  - type: [aws_db_instance, aws_rds_cluster_instance, aws_rds_cluster, aws_docdb_cluster_instance, aws_neptune_cluster_instance]
    attribute: [.instance_class, db_cluster_instance_class]
    means: machine-size
    example: {from: db.t3.small, to: db.t3.large}
  - type: [aws_db_instance, aws_rds_cluster, aws_docdb_cluster, aws_neptune_cluster, aws_*parameter_group, aws_rds_cluster_instance,
           aws_docdb_cluster_instance, aws_neptune_cluster_instance]
    attribute: [final_snapshot_identifier, apply_method, promotion_tier]
    means: tuning
    example: {from: shop-final, to: shop-final-2}
  - type: aws_*parameter_group
    named: [pgaudit.log, server_audit_logging, server_audit_events, audit_logs, neptune_enable_audit_log, enable_user_activity_logging]
    means: audit
    safe: on
    example: {from: "1", to: "0"}
  - type: aws_*parameter_group
    named: [log_connections, log_disconnections, log_checkpoints, log_lock_waits, log_statement, slow_query_log, general_log]
    means: logging
    safe: on
    example: {from: "1", to: "0"}
  - type: aws_*parameter_group
    named: [password_encryption, rds.accepted_password_auth_method]
    means: hardening
    order: [[scram sha 256, scram], [md5, md5+scram]]
    example: {from: scram-sha-256, to: md5}
  - type: aws_*parameter_group
    named: [local_infile, log_bin_trust_function_creators]
    means: hardening
    safe: off
    example: {from: "0", to: "1"}
  - type: aws_*parameter_group
    named: [work_mem, maintenance_work_mem, effective_cache_size, random_page_cost, effective_io_concurrency, default_statistics_target,
            log_min_duration_statement, log_autovacuum_min_duration, log_temp_files, long_query_time, autovacuum_naptime,
            autovacuum_vacuum_scale_factor, autovacuum_analyze_scale_factor, track_io_timing, track_activity_query_size, tmp_table_size,
            table_open_cache]
    means: tuning
    example: {from: "4096", to: "8192"}
  - type: aws_*parameter_group
    named: [statement_timeout, time_zone, timezone, read_only, default_transaction_read_only, binlog_format, log_bin,
            innodb_flush_log_at_trx_commit, rds.logical_replication]
    means: unknown
    example: {from: "0", to: "1"}
  - type: [aws_db_instance, aws_rds_cluster*]
    attribute: monitoring_interval
    means: logging
    safe: on
    example: {from: 60, to: 0}
  - type: [aws_db_instance, aws_rds_cluster*]
    attribute: performance_insights_retention_period
    means: logging
    safe: higher
    example: {from: 731, to: 7}
  - type: [aws_db_instance, aws_rds_cluster]
    attribute: database_insights_mode
    means: logging
    order: [[advanced], [standard]]
    example: {from: advanced, to: standard}
  - type: aws_db_instance
    attribute: dedicated_log_volume
    means: unknown
    example: {from: false, to: true}
  - type: aws_db_instance
    attribute: .timezone
    means: unknown
    example: {from: UTC, to: CET}
  - type: aws_db_instance
    attribute: blue_green_update.enabled
    means: tuning
    example: {from: false, to: true}
  - type: aws_rds_cluster
    attribute: backtrack_window
    means: backups
    safe: on
    example: {from: 86400, to: 0}
  - type: aws_rds_cluster
    attribute: backtrack_window
    means: retention
    safe: higher
    example: {from: 86400, to: 3600}
  - type: aws_rds_cluster
    attribute: enable_http_endpoint
    means: hardening
    safe: off
    example: {from: false, to: true}
  - type: aws_rds_instance_state
    attribute: .state
    means: running
    safe: on
    example: {from: available, to: stopped}
  - type: aws_db_proxy
    attribute: iam_auth
    means: authentication
    safe: on
    example: {from: REQUIRED, to: DISABLED}
  - type: [aws_db_event_subscription, aws_dms_event_subscription, aws_docdb_event_subscription, aws_neptune_event_subscription,
           aws_redshift_event_subscription]
    attribute: .enabled
    means: alerting
    safe: on
    example: {from: true, to: false}
  - type: [aws_db_event_subscription, aws_dms_event_subscription, aws_docdb_event_subscription, aws_neptune_event_subscription,
           aws_redshift_event_subscription]
    attribute: [sns_topic, sns_topic_arn]
    means: recipient
    example: {from: ops, to: other}
  - type: aws_rds_cluster
    attribute: seconds_until_auto_pause
    means: tuning
    example: {from: 300, to: 600}
