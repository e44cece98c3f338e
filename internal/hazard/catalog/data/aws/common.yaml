types:
  # A new one of these does nothing until another resource refers to it.
  - type: [aws_msk_configuration, aws_mskconnect_worker_configuration, aws_mq_configuration, aws_sagemaker_app_image_config,
           aws_codedeploy_deployment_config, aws_vpc_dhcp_options, aws_api_gateway_resource, aws_api_gateway_method_response,
           aws_ec2_traffic_mirror_filter, aws_ec2_subnet_cidr_reservation, aws_vpc_ipam_scope, aws_bedrock_guardrail_version,
           aws_cloudfront_origin_access_control, aws_macie2_custom_data_identifier, aws_inspector_assessment_target]
    traits: [starts-unused]
  - type: [aws_*_bucket_policy, aws_*_queue_policy, aws_*_topic_policy, aws_*_key_policy, aws_*_repository_policy, aws_*_secret_policy,
           aws_*_resource_policy, aws_api_gateway_rest_api_policy, aws_backup_vault_policy, aws_cloudwatch_event_bus_policy,
           aws_cloudwatch_log_destination_policy, aws_cloudwatch_log_delivery_destination_policy, aws_ecr_registry_policy,
           aws_efs_file_system_policy, aws_s3files_file_system_policy, aws_elasticsearch_domain_policy, aws_opensearch_domain_policy,
           aws_msk_cluster_policy, aws_oam_sink_policy, aws_s3tables_table_policy, aws_schemas_registry_policy, aws_ses_identity_policy,
           aws_sesv2_email_identity_policy, aws_media_store_container_policy, aws_sagemaker_model_package_group_policy,
           aws_vpclattice_auth_policy, aws_acmpca_policy, aws_iot_policy, aws_cloudsearch_domain_service_access_policy,
           aws_codeartifact_*_permissions_policy, aws_s3control_*access_point_policy, aws_ssoadmin_permission_set_inline_policy]
    class: access
    traits: [grant]
  # With these words a setting is about data, so a change to it that nothing understands is medium.
  - words: [s3, rds, docdb, neptune, redshift, dynamodb, dax, elasticache, memorydb, opensearch, efs, ebs, ecr, kms, msk, mq, sqs, sns]
    class: data
    example: aws_example_s3
  # The same for what runs with a role, or decides what runs and who gets in.
  - words: [ssm activation, launch template, ssm document, ssm association, maintenance window, patch, codebuild, codedeploy,
            codepipeline, glue, athena, batch, scheduler, imagebuilder, sagemaker, cloudfront, cognito, chatbot, lakeformation,
            rolesanywhere, budget action, event rule, event target, remediation, appconfig, datasync, dms, drs, fis, iot, ses, sesv2,
            ecs, eks, ec2, autoscaling, appautoscaling, route53, transfer, bedrockagent, workspacesweb, beanstalk, servicecatalog,
            appstream, connect, lex, lexv2models, emrcontainers, apprunner, datazone]
    class: access
    example: aws_ssm_activation
  - type: [aws_db_event_subscription, aws_dms_event_subscription, aws_docdb_event_subscription, aws_neptune_event_subscription,
           aws_redshift_event_subscription]
    class: traffic
    traits: [joins]
  - type: aws_*_tag
    class: config
  - type: [aws_s3_bucket_replication_configuration, aws_cloudwatch_log_subscription_filter, aws_ram_principal_association]
    traits: [joins]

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
    example: {from: access-logs, to: null}
  - attribute: enabled_cloudwatch_logs_exports
    means: logging
    safe: on
    example: {from: [postgresql], to: []}
  - attribute: settings.logging_level
    means: logging
    safe: on
    example: {from: ERROR, to: OFF}
  - attribute: [scan_on_push, require_symbols, require_numbers, require_uppercase_characters, require_lowercase_characters,
                require_uppercase, require_lowercase, iam_database_authentication_enabled, drop_invalid_header_fields,
                enforce_workgroup_configuration, readonlyRootFilesystem, manage_master_user_password, manage_master_password,
                manage_admin_password, enhanced_vpc_routing, customer_managed_key_enabled, auto_software_update_enabled]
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
    example: {from: [pager], to: []}
  - attribute: [kms_key_id, kms_key_arn, kms_master_key_id, kms_key, encryption_key, key_arn, encryption_at_rest_kms_key_arn,
                kms_key_identifier, security_configuration]
    means: hardening
    safe: on
    example: {from: alias/app, to: null}
  - attribute: [privileged, privileged_mode, use_aws_owned_key, aws_owned_key, enable_ssm_access]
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
    example: {from: failed-events, to: null}
  - attribute: [desired_capacity, desired_count, desired_size, num_cache_nodes, num_cache_clusters, number_of_nodes,
                cluster_config.instance_count, shard_count, number_of_workers, warm_count, dedicated_master_count]
    means: headcount
    safe: higher
    example: {from: 4, to: 3}
  - attribute: [min_size, max_size, min_capacity, max_capacity, read_capacity, write_capacity, provisioned_concurrent_executions,
                reserved_concurrent_executions, .memory_size, .iops, .throughput, num_node_groups, replicas_per_node_group,
                storage_throughput, provisioned_throughput_in_mibps, max_allocated_storage, parallelization_factor]
    means: capacity
    safe: higher
    example: {from: 4, to: 3}
  - attribute: [launch_template.version, .version_label, .deployment_id, image_identifier]
    means: release
    example: {from: "7", to: "8"}
  - attribute: .integration_uri
    means: destination
    example: {from: orders-v1, to: orders-v2}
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
  - attribute: [endpoint_public_access, associate_public_ip_address, assign_public_ip]
    means: endpoint
    safe: off
    example: {from: false, to: true}
  - attribute: .internal
    means: endpoint
    safe: on
    example: {from: true, to: false}
  # Their words would be read as a protection or a scope.
  - attribute: [skip_destroy, force_update, force_update_version, force_stop, allow_overwrite, multi_region, skip_deletion_check,
                skip_resource_in_use_check, assign_generated_ipv6_cidr_block, ipv6_allowed_for_dual_stack, require_hibernate_support,
                s3_key_prefix, target_prefix]
    means: unknown
    example: {from: false, to: true}
  - attribute: [allow_major_version_upgrade, wait_for_deployment, wait_until_stable, wait_for_acceptance, fail_on_warnings,
                bucket_key_enabled, copy_tags, ebs_optimized, allow_interrupt, send_email_notification, disable_email_notification,
                invitation_disable_email_notification]
    means: tuning
    example: {from: false, to: true}
  - attribute: [ssl_policy, tls_security_policy, minimum_protocol_version, security_policy, security_policy_name]
    means: hardening
    order:
      - [tls13 1 3, tlsv1 3, tls 1 3]
      - [tls13 1 2, tls 1 2, tlsv1 2, fs 1 2]
      - [tls13 1 1, tls 1 1, tlsv1 1, fs 1 1]
      - [tls13 1 0, tls 1 0, tlsv1, tlsv1 2016, "2016 08", "2015 05", fs 2018 06]
      - [sslv3]
    example: {from: ELBSecurityPolicy-TLS13-1-2-2021-06, to: ELBSecurityPolicy-2016-08}
  - attribute: [on_failure.destination, on_failure.destination_arn]
    means: redundancy
    safe: on
    example: {from: "arn:aws:sqs:eu-west-1:111122223333:failed", to: null}
  # Older events are dropped.
  - attribute: [maximum_record_age_in_seconds, maximum_event_age_in_seconds]
    means: unknown
    example: {from: 86400, to: 60}
  - attribute: [notification_topic_arn, sns_topic_arn, sns_topic_name]
    means: recipient
    example: {from: ops, to: other}
  - attribute: availability_zone_count
    means: redundancy
    safe: higher
    example: {from: 3, to: 2}
  - attribute: [target_accounts, launch_permission.user_ids]
    means: allow-list
    safe: fewer
    example: {from: [], to: ["444455556666"]}
  - attribute: [cors.allow_credentials, cors_configuration.allow_credentials, access_control_allow_credentials]
    means: restriction
    safe: off
    example: {from: false, to: true}
  - attribute: [cors.max_age, cors_configuration.max_age, cors_rule.max_age_seconds, cors_config.access_control_max_age_sec]
    means: tuning
    example: {from: 300, to: 3600}
  - attribute: [cors_rule.allowed_headers, cors_rule.expose_headers]
    means: tuning
    example: {from: [Accept], to: [Accept, Range]}
  - type: aws_servicecatalog_*
    attribute: .accept_language
    means: tuning
    example: {from: en, to: jp}
  - type: [aws_servicecatalog_product, aws_macie2_member, aws_detective_member, aws_guardduty_member, aws_appsync_api,
           aws_ssm_maintenance_window_target]
    attribute: [.support_email, .invitation_message, .message, .owner_contact, .owner_information]
    means: cosmetic
    example: {from: Ask ops, to: Ask the platform team}
  - type: [aws_fsx_*, aws_imagebuilder_*, aws_drs_replication_configuration_template, aws_ssmincidents_response_plan,
           aws_emrcontainers_job_template]
    attribute: [final_backup_tags.*, ami_tags.*, container_tags.*, staging_area_tags.*, incident_tags.*, job_tags.*]
    means: cosmetic
    example: {from: web, to: shop}
  - type: [aws_kinesis_firehose_delivery_stream, aws_dms_endpoint, aws_gamelift_game_server_group, aws_globalaccelerator_endpoint_group,
           aws_batch_scheduling_policy, aws_backup_restore_testing_*, aws_internetmonitor_monitor, aws_ec2_fleet, aws_spot_fleet_request,
           aws_lb_cookie_stickiness_policy, aws_vpn_connection]
    ends: [retry duration, load threads, instance warmup, threshold count, weight factor, window hours, selection window days,
           percentage to monitor, pools to use count, cookie expiration period, fuzz percentage]
    means: tuning
    example: {at: aws_kinesis_firehose_delivery_stream.opensearch_configuration.retry_duration, from: 300, to: 600}
  - type: aws_imagebuilder_distribution_configuration
    attribute: target_account_ids
    means: allow-list
    safe: fewer
    example: {from: [], to: ["444455556666"]}
  - type: [aws_storagegateway_smb_file_share, aws_grafana_workspace_saml_configuration]
    attribute: [.admin_user_list, .admin_role_values]
    means: administration
    safe: fewer
    example: {from: [ops], to: [ops, staff]}
  - type: aws_datasync_task
    attribute: preserve_deleted_files
    means: deletion-guard
    unsafe: remove
    example: {from: PRESERVE, to: REMOVE}
  - type: [aws_codebuild_report_group, aws_elastic_beanstalk_application, aws_workmail_organization, aws_odb_network]
    attribute: [.delete_reports, delete_source_from_s3, .delete_directory, .delete_associated_resources]
    means: deletion-guard
    safe: off
    usual: true
    example: {from: false, to: true}
  - type: [aws_customerprofiles_domain, aws_acmpca_certificate_authority]
    attribute: [.default_expiration_days, .permanent_deletion_time_in_days]
    means: retention
    safe: higher
    example: {from: 30, to: 7}
  - type: aws_acm_certificate
    attribute: options.export
    means: hardening
    safe: off
    example: {from: DISABLED, to: ENABLED}
