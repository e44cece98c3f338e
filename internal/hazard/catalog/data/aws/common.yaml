types:
  - type: [aws_*_bucket_policy, aws_*_queue_policy, aws_*_topic_policy, aws_*_key_policy, aws_*_repository_policy,
           aws_*_secret_policy, aws_*_resource_policy]
    class: access
    traits: [grant]

settings:
  - attribute: [encrypt_at_rest.enabled, node_to_node_encryption.enabled, enforce_https, require_tls, tls_enabled, in_cluster]
    means: encryption
    safe: on
    example: {from: true, to: false}
  - attribute: client_broker
    means: encryption
    safe: on
    example: {from: TLS, to: PLAINTEXT}
  - attribute: viewer_protocol_policy
    means: encryption
    safe: on
    example: {from: https-only, to: allow-all}
  - attribute: origin_protocol_policy
    means: encryption
    safe: on
    example: {from: https-only, to: http-only}
  - attribute: metadata_options.http_tokens
    means: authentication
    safe: on
    example: {from: required, to: optional}
  - attribute: advanced_security_options.enabled
    means: authentication
    safe: on
    example: {from: true, to: false}
  - attribute: [anonymous_auth_enabled, client_authentication.unauthenticated]
    means: authentication
    safe: off
    example: {from: false, to: true}
  - attribute: [snapshot_retention_limit, automated_snapshot_retention_period, automatic_backup_retention_days]
    means: backups
    safe: on
    example: {from: 7, to: 0}
  - attribute: mfa_delete
    means: deletion-guard
    safe: on
    example: {from: Enabled, to: Disabled}
  - attribute: termination_protection_enabled
    means: deletion-guard
    safe: on
    example: {from: true, to: false}
  - attribute: [access_logs.enabled, connection_logs.enabled, log_publishing_options.enabled, cloudwatch_metrics_enabled]
    means: logging
    safe: on
    example: {from: true, to: false}
  - attribute: [logging_config.bucket, access_log_settings.destination_arn]
    means: logging
    safe: on
    example: {from: one, to: null}
  - attribute: enabled_cloudwatch_logs_exports
    means: logging
    safe: on
    example: {from: [one], to: []}
  - attribute: settings.logging_level
    means: logging
    safe: on
    example: {from: ERROR, to: OFF}
  - attribute: [scan_on_push, require_symbols, require_numbers, require_uppercase_characters, require_lowercase_characters,
                require_uppercase, require_lowercase, iam_database_authentication_enabled, drop_invalid_header_fields,
                enforce_workgroup_configuration, readonlyRootFilesystem]
    means: hardening
    safe: on
    example: {from: true, to: false}
  - attribute: actions_enabled
    means: alerting
    safe: on
    example: {from: true, to: false}
  - attribute: alarm_actions
    means: alerting
    safe: on
    example: {from: [one], to: []}
  - attribute: [kms_key_id, kms_key_arn]
    means: hardening
    safe: on
    example: {from: one, to: null}
  - attribute: kms_master_key_id
    means: hardening
    safe: on
    example: {from: alias/app, to: null}
  - attribute: image_tag_mutability
    means: hardening
    safe: on
    example: {from: IMMUTABLE, to: MUTABLE}
  - attribute: [privileged, privileged_mode]
    means: hardening
    safe: off
    example: {from: false, to: true}
  - attribute: [minimum_password_length, password_reuse_prevention, password_policy.minimum_length]
    means: hardening
    safe: higher
    example: {from: 14, to: 8}
  - attribute: [multi_az, multi_az_enabled, automatic_failover_enabled, zone_awareness_enabled]
    means: redundancy
    safe: on
    example: {from: true, to: false}
  - attribute: [dead_letter_config.target_arn, dead_letter_config.arn, deadLetterTargetArn]
    means: redundancy
    safe: on
    example: {from: one, to: null}
  - attribute: [desired_capacity, desired_count, desired_size, num_cache_nodes, num_cache_clusters, number_of_nodes,
                cluster_config.instance_count, shard_count]
    means: headcount
    safe: higher
    example: {from: 4, to: 3}
  - attribute: [min_size, max_size, min_capacity, max_capacity, read_capacity, write_capacity, provisioned_concurrent_executions,
                reserved_concurrent_executions, .memory_size, .iops, .throughput, num_node_groups, replicas_per_node_group]
    means: capacity
    safe: higher
    example: {from: 4, to: 3}
  - attribute: [launch_template.version, .version_label, .deployment_id, image_identifier]
    means: release
    example: {from: blue, to: green}
  - attribute: .integration_uri
    means: destination
    example: {from: blue, to: green}
  - attribute: [.start_canary, .start_replication_task]
    means: running
    safe: on
    example: {from: true, to: false}
  - attribute: .engine_version
    means: engine-version
    example: {from: "15", to: "16"}
  - attribute: [.allocated_storage, .storage_capacity, root_block_device.volume_size, ebs_storage_info.volume_size,
                .number_of_broker_nodes]
    means: storage-size
    safe: higher
    example: {from: 100, to: 20}
  - attribute: [message_retention_seconds, snapshot_retention_limit, automated_snapshot_retention_period,
                automatic_backup_retention_days, recovery_period_in_days, retain_rule.count, min_retention_days,
                default_retention.days, magnetic_store_retention_period_in_days, data_retention_in_hours,
                memory_store_retention_period_in_hours, retention_period_value]
    means: retention
    safe: higher
    example: {from: 30, to: 7}
  - attribute: [endpoint_public_access, associate_public_ip_address]
    means: endpoint
    safe: off
    example: {from: false, to: true}
  - attribute: assign_public_ip
    means: endpoint
    safe: off
    example: {from: false, to: true}
  - attribute: .internal
    means: endpoint
    safe: on
    example: {from: true, to: false}
