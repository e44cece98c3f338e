types:
  - type: [aws_cloudtrail_event_data_store, aws_cloudtrail, aws_config_configuration_recorder_status, aws_config_configuration_recorder,
           aws_config_delivery_channel, aws_config_retention_configuration, aws_rds_cluster_activity_stream]
    class: guard
    guards: audit
  - type: [aws_config_config_rule, aws_config_conformance_pack, aws_config_organization_conformance_pack,
           aws_config_organization_custom_policy_rule, aws_config_organization_custom_rule, aws_config_organization_managed_rule,
           aws_config_configuration_aggregator, aws_auditmanager_assessment, aws_auditmanager_account_registration]
    class: guard
    guards: hardening
  - type: [aws_controltower_control, aws_controltower_baseline, aws_controltower_landing_zone]
    class: guard
    guards: boundary
  - type: aws_config_remediation_configuration
    class: config
    traits: [joins]
  - type: [aws_auditmanager_control, aws_auditmanager_framework]
    class: config

settings:
  - type: [aws_cloudtrail, aws_cloudtrail_event_data_store, aws_config_configuration_recorder_status, aws_config_configuration_recorder]
    attribute: [enable_logging, is_multi_region_trail, include_global_service_events, is_organization_trail, enable_log_file_validation,
                multi_region_enabled, is_enabled, all_supported, include_global_resource_types, organization_enabled]
    means: audit
    safe: on
    example: {from: true, to: false}
  - type: aws_cloudtrail
    attribute: include_management_events
    means: audit
    safe: on
    unless: advanced_event_selector
    example: {from: true, to: false}
  - type: aws_cloudtrail
    attribute: data_resource.values
    means: audit
    safe: on
    unless: advanced_event_selector
    example: {from: "arn:aws:s3:::logs/", to: null}
  - type: aws_cloudtrail_event_data_store
    attribute: suspend
    means: audit
    safe: off
    example: {from: false, to: true}
  - type: aws_cloudtrail
    attribute: [cloud_watch_logs_group_arn, insight_type]
    means: logging
    safe: on
    example: {from: trail-logs, to: null}
  - type: aws_cloudtrail
    attribute: read_write_type
    means: audit
    order: [[all], [write only], [read only]]
    example: {from: All, to: WriteOnly}
  - type: [aws_cloudtrail, aws_config_configuration_recorder]
    attribute: [exclude_management_event_sources, exclusion_by_resource_types.resource_types]
    means: audit
    safe: fewer
    example: {from: [], to: [kms.amazonaws.com]}
  - type: [aws_cloudtrail, aws_config_delivery_channel]
    attribute: s3_bucket_name
    means: recipient
    example: {from: audit-logs, to: elsewhere}
  - type: aws_config_configuration_recorder
    attribute: recording_frequency
    means: logging
    order: [[continuous], [daily]]
    example: {from: CONTINUOUS, to: DAILY}
  - type: aws_config_configuration_aggregator
    attribute: all_regions
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: aws_config_*rule
    attribute: enable_debug_log_delivery
    means: tuning
    example: {from: false, to: true}
