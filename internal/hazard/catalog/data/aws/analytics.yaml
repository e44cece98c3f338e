types:
  # A table in Glue only describes data that lies elsewhere.
  - type: [aws_athena_workgroup, aws_athena_data_catalog, aws_athena_capacity_reservation, aws_glue_job, aws_glue_crawler,
           aws_glue_trigger, aws_glue_workflow, aws_glue_classifier, aws_glue_ml_transform, aws_glue_user_defined_function,
           aws_glue_data_quality_ruleset, aws_glue_catalog_table_optimizer, aws_glue_partition, aws_glue_partition_index,
           aws_glue_catalog_table, aws_glue_schema, aws_emr_studio, aws_emrcontainers_virtual_cluster,
           aws_lakeformation_lf_tag_expression, aws_lakeformation_opt_in, aws_datazone_asset_type, aws_datazone_form_type,
           aws_quicksight_data_set, aws_quicksight_template_alias, aws_quicksight_ingestion, aws_quicksight_folder,
           aws_timestreamquery_scheduled_query]
    class: config
  - type: [aws_athena_prepared_statement, aws_quicksight_analysis, aws_quicksight_template, aws_datazone_glossary_term]
    class: cosmetic
  - type: [aws_emr_instance_group, aws_emrserverless_application, aws_kinesis_analytics_application, aws_kinesisanalyticsv2_application,
           aws_kinesis_stream_consumer, aws_mwaa_environment, aws_finspace_kx_scaling_group]
    class: traffic
  - type: [aws_appflow_flow, aws_appintegrations_data_integration, aws_appintegrations_event_integration, aws_appfabric_ingestion,
           aws_appfabric_ingestion_destination, aws_datasync_task, aws_datasync_agent, aws_quicksight_data_source,
           aws_dms_replication_task, aws_dms_replication_config, aws_cleanrooms_collaboration, aws_dataexchange_event_action]
    class: traffic
    traits: [joins]
  - type: [aws_datasync_location_*, aws_cleanrooms_configured_table]
    class: config
  - type: [aws_glue_catalog, aws_dataexchange_data_set, aws_dataexchange_revision, aws_dataexchange_revision_assets,
           aws_cloudsearch_domain, aws_customerprofiles_domain]
    class: data
  - type: [aws_datazone_domain, aws_datazone_environment, aws_finspace_kx_environment, aws_quicksight_account_subscription]
    class: data
    traits: [container]
  - type: [aws_emr_studio_session_mapping, aws_lakeformation_data_lake_settings, aws_lakeformation_resource, aws_lakeformation_lf_tag,
           aws_lakeformation_resource_lf_tag, aws_lakeformation_resource_lf_tags]
    class: access
  - type: [aws_lakeformation_data_cells_filter, aws_quicksight_ip_restriction]
    class: guard
    guards: restriction
  - type: aws_emr_block_public_access_configuration
    class: guard
    guards: hardening
    traits: [public-access-block]

settings:
  - type: [aws_glue_trigger, aws_kinesis_analytics_application, aws_kinesisanalyticsv2_application, aws_dms_replication_config]
    attribute: [.enabled, start_application, start_replication]
    means: running
    safe: on
    example: {from: true, to: false}
  - type: aws_athena_workgroup
    attribute: .state
    means: running
    safe: on
    example: {from: ENABLED, to: DISABLED}
  - type: aws_athena_workgroup
    attribute: encryption_option
    means: encryption
    safe: on
    example: {from: SSE_KMS, to: null}
  - type: aws_athena_workgroup
    attribute: output_location
    means: recipient
    example: {from: "s3://results/", to: "s3://elsewhere/"}
  - type: aws_athena_workgroup
    attribute: bytes_scanned_cutoff_per_query
    means: restriction
    safe: on
    example: {from: 10485760000, to: 0}
  - type: [aws_glue_data_catalog_encryption_settings, aws_glue_security_configuration]
    attribute: [catalog_encryption_mode, cloudwatch_encryption_mode, job_bookmarks_encryption_mode, s3_encryption_mode]
    means: encryption
    safe: on
    example: {from: SSE-KMS, to: DISABLED}
  - type: aws_glue_job
    attribute: script_location
    means: release
    example: {from: "s3://jobs/v1.py", to: "s3://jobs/v2.py"}
  - type: [aws_glue_job, aws_glue_crawler, aws_glue_classifier]
    attribute: [job_run_queuing_enabled, scan_all, allow_single_column]
    means: tuning
    example: {from: false, to: true}
  - type: aws_glue_job
    attribute: [execution_class, notify_delay_after]
    means: tuning
    example: {from: STANDARD, to: FLEX}
  - type: aws_mwaa_environment
    attribute: webserver_access_mode
    means: endpoint
    order: [[private only], [public only]]
    example: {from: PRIVATE_ONLY, to: PUBLIC_ONLY}
  - type: [aws_mwaa_environment, aws_dms_replication_instance]
    attribute: [environment_class, replication_instance_class]
    means: machine-size
    example: {from: mw1.small, to: mw1.medium}
  - type: aws_kinesisanalyticsv2_application
    attribute: [snapshots_enabled, checkpointing_enabled]
    means: backups
    safe: on
    example: {from: true, to: false}
  - type: aws_dms_endpoint
    attribute: ssl_mode
    means: encryption
    safe: on
    example: {from: require, to: none}
  - type: [aws_dms_*, aws_lakeformation_resource_lf_tag*, aws_lakeformation_opt_in]
    attribute: [archived_logs_only, direct_path_no_log, add_supplemental_logging, allow_selected_nested_tables, cdc_inserts_only,
                wildcard]
    means: unknown
    example: {from: false, to: true}
  - type: aws_lakeformation_permissions
    attribute: [wildcard, catalog_resource]
    means: privilege
    safe: off
    example: {from: false, to: true}
  - type: aws_quicksight_ip_restriction
    attribute: .enabled
    means: restriction
    safe: on
    example: {from: true, to: false}
  - type: aws_emr_cluster
    attribute: unhealthy_node_replacement
    means: redundancy
    safe: on
    example: {from: true, to: false}
  - type: [aws_glue_crawler, aws_glue_trigger]
    attribute: [crawler_lineage_settings, enable_additional_metadata, scan_rate, notify_delay_after, batch_window]
    means: tuning
    example: {from: 10, to: 20}
  - type: aws_glue_catalog_table
    attribute: .owner
    means: cosmetic
    example: {from: sales, to: finance}
  - type: aws_glue_crawler
    attribute: delete_behavior
    means: deletion-guard
    unsafe: delete_from_database
    usual: true
    example: {from: LOG, to: DELETE_FROM_DATABASE}
