types:
  - type: [aws_cloudwatch_log_group, aws_cloudwatch_log_stream]
    class: data
    traits: [passing-data]
  - type: [aws_cloudwatch_metric_alarm, aws_cloudwatch_composite_alarm, aws_cloudwatch_log_metric_filter,
           aws_cloudwatch_log_anomaly_detector, aws_prometheus_rule_group_namespace, aws_networkmonitor_probe,
           aws_notifications_channel_association, aws_notifications_event_rule, aws_notifications_notification_configuration,
           aws_notifications_notification_hub, aws_notifications_organizational_unit_association,
           aws_notifications_managed_notification_*, aws_notificationscontacts_email_contact, aws_ssmcontacts_*,
           aws_ssmincidents_response_plan, aws_codestarnotifications_notification_rule, aws_autoscaling_notification]
    class: guard
    guards: alerting
  - type: [aws_cloudwatch_log_subscription_filter, aws_prometheus_scraper, aws_observabilityadmin_centralization_rule_for_organization,
           aws_observabilityadmin_telemetry_rule, aws_observabilityadmin_telemetry_rule_for_organization, aws_rum_metrics_destination,
           aws_applicationinsights_application, aws_directory_service_log_subscription, aws_vpclattice_access_log_subscription,
           aws_xray_sampling_rule, aws_xray_trace_segment_destination]
    class: guard
    guards: logging
  - type: aws_cloudwatch_alarm_mute_rule
    class: guard
    guards: alerting
    traits: [excludes]
  - type: [aws_cloudwatch_log_data_protection_policy, aws_sns_topic_data_protection_policy, aws_xray_encryption_config]
    class: guard
    guards: hardening
  - type: [aws_cloudwatch_metric_stream, aws_cloudwatch_log_destination]
    class: traffic
    traits: [joins]
  - type: [aws_cloudwatch_contributor_insight_rule, aws_cloudwatch_contributor_managed_insight_rule, aws_cloudwatch_log_index_policy,
           aws_cloudwatch_otel_enrichment, aws_observabilityadmin_telemetry_enrichment, aws_observabilityadmin_telemetry_evaluation,
           aws_observabilityadmin_telemetry_evaluation_for_organization, aws_xray_group, aws_xray_indexing_rule,
           aws_networkflowmonitor_scope, aws_resourcegroups_group, aws_resourcegroups_resource, aws_resourceexplorer2_index,
           aws_resourceexplorer2_view, aws_devopsguru_resource_collection, aws_resiliencehub_resiliency_policy,
           aws_codeguruprofiler_profiling_group]
    class: config
  - type: [aws_synthetics_group, aws_synthetics_group_association]
    class: cosmetic

settings:
  - type: aws_cloudwatch_log_group
    attribute: retention_in_days
    means: retention-or-forever
    safe: higher
    example: {from: 0, to: 7}
  - type: [aws_cloudwatch_metric_alarm, aws_cloudwatch_composite_alarm]
    attribute: [ok_actions, insufficient_data_actions]
    means: alerting
    safe: more
    example: {from: [ops], to: []}
  - type: aws_cloudwatch_metric_alarm
    attribute: treat_missing_data
    means: alerting
    order: [[breaching], [missing, ignore], [not breaching]]
    example: {from: breaching, to: notBreaching}
  - type: aws_cloudwatch_log_group
    attribute: skip_destroy
    means: deletion-guard
    safe: on
    example: {from: true, to: false}
  - type: [aws_cloudwatch_log_metric_filter, aws_cloudwatch_log_subscription_filter]
    attribute: apply_on_transformed_logs
    means: unknown
    example: {from: false, to: true}
  - type: aws_cloudwatch_log_anomaly_detector
    attribute: .enabled
    means: alerting
    safe: on
    example: {from: true, to: false}
  - type: [aws_cloudwatch_log_subscription_filter, aws_cloudwatch_log_destination, aws_cloudwatch_metric_stream]
    attribute: [destination_arn, target_arn, firehose_arn]
    means: recipient
    example: {from: siem, to: elsewhere}
  - type: [aws_synthetics_canary, aws_xray_sampling_rule]
    attribute: [success_retention_period, failure_retention_period, fixed_rate, reservoir_size]
    means: logging
    safe: higher
    example: {from: 31, to: 7}
  - type: aws_synthetics_canary
    attribute: [runtime_version, s3_version]
    means: release
    example: {from: syn-nodejs-puppeteer-9.0, to: syn-nodejs-puppeteer-9.1}
  - type: aws_cloudwatch_metric_alarm
    ends: [evaluation periods, datapoints to alarm]
    means: tuning
    example: {at: aws_cloudwatch_metric_alarm.evaluation_periods, from: 2, to: 3}
  - type: [aws_cloudwatch_metric_alarm, aws_appautoscaling_policy, aws_autoscaling_policy]
    attribute: [metric_query.label, metrics.label]
    means: cosmetic
    example: {from: Errors, to: Failures}
  - type: aws_synthetics_canary
    attribute: [run_config.ephemeral_storage, .delete_lambda]
    means: tuning
    example: {from: 1024, to: 2048}
