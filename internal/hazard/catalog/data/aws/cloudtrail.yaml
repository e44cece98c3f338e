types:
  - type: [aws_cloudtrail_event_data_store, aws_cloudtrail, aws_config_configuration_recorder_status,
           aws_config_configuration_recorder, aws_config_delivery_channel]
    class: guard
    guards: audit
  - type: aws_config_config_rule
    class: guard
    guards: hardening

settings:
  - type: aws_cloudtrail
    attribute: [enable_logging, is_multi_region_trail, include_global_service_events, is_organization_trail,
                enable_log_file_validation]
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
    attribute: multi_region_enabled
    means: audit
    safe: on
    example: {from: true, to: false}
  - type: aws_cloudtrail_event_data_store
    attribute: suspend
    means: audit
    safe: off
    example: {from: false, to: true}
  - type: aws_config_configuration_recorder_status
    attribute: is_enabled
    means: audit
    safe: on
    example: {from: true, to: false}
  - type: aws_config_configuration_recorder
    attribute: [all_supported, include_global_resource_types]
    means: audit
    safe: on
    example: {from: true, to: false}
  - type: aws_cloudtrail
    attribute: cloud_watch_logs_group_arn
    means: logging
    safe: on
    example: {from: one, to: null}
