types:
  - type: [google_logging_project_sink, google_logging_folder_sink, google_logging_organization_sink,
           google_logging_billing_account_sink]
    class: guard
    guards: audit
  - type: [google_logging_project_exclusion, google_logging_folder_exclusion, google_logging_organization_exclusion,
           google_logging_billing_account_exclusion]
    class: guard
    guards: logging
    traits: [excludes]
  - type: google_logging_project_bucket_config
    class: data
    traits: [passing-data]
  - type: google_logging_log_view
    class: access
  - type: [google_logging_linked_dataset, google_logging_log_scope, google_monitoring_group, google_monitoring_metric_descriptor,
           google_monitoring_monitored_project, google_monitoring_service, google_monitoring_custom_service,
           google_observability_trace_scope]
    class: config
  - type: [google_monitoring_alert_policy, google_monitoring_notification_channel, google_monitoring_uptime_check_config,
           google_monitoring_slo, google_billing_budget, google_essential_contacts_contact]
    class: guard
    guards: alerting
  - type: [google_cloud_asset_*_feed, google_scc_*_big_query_export*, google_scc_*notification_config]
    class: traffic
    traits: [joins]
  - type: [google_scc_*_custom_module, google_chronicle_rule, google_chronicle_rule_deployment, google_model_armor_floorsetting,
           google_model_armor_template, google_data_loss_prevention_job_trigger, google_data_loss_prevention_discovery_config]
    class: guard
    guards: detection
  - type: google_scc_*mute_config
    class: guard
    guards: detection
    traits: [excludes]
  - type: [google_scc_source, google_scc_v2_organization_source]
    class: config

settings:
  - type: google_logging_*_sink
    attribute: .disabled
    means: audit
    safe: off
    example: {from: false, to: true}
  - type: google_logging_*_sink
    attribute: include_children
    means: audit
    safe: on
    example: {from: true, to: false}
  - type: google_logging_*_sink
    attribute: exclusions.filter
    means: exclusion
    safe: fewer
    example: {from: null, to: severity < ERROR}
  # An exclusion that is no longer disabled starts to drop entries.
  - type: google_logging_*_sink
    attribute: exclusions.disabled
    means: audit
    order: [["true"], ["false"]]
    example: {from: true, to: false}
  - type: google_logging_*_exclusion
    attribute: .disabled
    means: logging
    order: [["true"], ["false"]]
    example: {from: true, to: false}
  - type: google_logging_*_sink
    attribute: .destination
    means: recipient
    example: {from: storage.googleapis.com/acme-logs, to: storage.googleapis.com/other-logs}
  - type: google_logging_*_sink
    attribute: exclusions.name
    means: cosmetic
    example: {from: noise, to: health-checks}
  - type: google_logging_*_settings
    attribute: disable_default_sink
    means: logging
    safe: off
    example: {from: false, to: true}
  - type: google_logging_project_bucket_config
    attribute: [enable_analytics, index_configs.*]
    means: tuning
    example: {from: false, to: true}
  - type: [google_monitoring_alert_policy, google_monitoring_notification_channel]
    attribute: .enabled
    means: alerting
    safe: on
    example: {from: true, to: false}
  - type: [google_monitoring_alert_policy, google_billing_budget]
    attribute: [notification_channels, monitoring_notification_channels]
    means: alerting
    safe: on
    example: {from: [projects/acme/notificationChannels/12], to: []}
  - type: google_monitoring_alert_policy
    attribute: .documentation.*
    means: cosmetic
    example: {from: See the runbook., to: Page the database team.}
  - type: google_monitoring_alert_policy
    attribute: .severity
    means: alerting
    order: [[CRITICAL], [ERROR], [WARNING]]
    example: {from: CRITICAL, to: WARNING}
  - type: google_monitoring_alert_policy
    attribute: .combiner
    means: alerting
    order: [[OR], [AND], [AND_WITH_MATCHING_RESOURCE]]
    example: {from: OR, to: AND_WITH_MATCHING_RESOURCE}
  - type: google_monitoring_alert_policy
    attribute: evaluation_missing_data
    means: alerting
    order: [[EVALUATION_MISSING_DATA_ACTIVE], [EVALUATION_MISSING_DATA_NO_OP, EVALUATION_MISSING_DATA_INACTIVE]]
    example: {from: EVALUATION_MISSING_DATA_ACTIVE, to: EVALUATION_MISSING_DATA_NO_OP}
  - type: google_monitoring_alert_policy
    attribute: [condition_threshold.duration, condition_absent.duration, condition_monitoring_query_language.duration,
                condition_prometheus_query_language.duration]
    means: alerting
    safe: lower
    example: {from: 300s, to: 3600s}
  - type: google_monitoring_alert_policy
    attribute: [auto_close, renotify_interval, disable_metric_validation]
    means: tuning
    example: {from: 1800s, to: 3600s}
  # A channel's labels hold its address.
  - type: google_monitoring_notification_channel
    attribute: .labels.*
    means: recipient
    example: {from: oncall@example.com, to: ana@example.org}
  - type: google_monitoring_uptime_check_config
    attribute: [use_ssl, validate_ssl]
    means: alerting
    safe: on
    example: {from: true, to: false}
  - type: google_monitoring_slo
    attribute: goal
    means: alerting
    safe: higher
    example: {from: 0.999, to: 0.9}
  - type: google_billing_budget
    attribute: disable_default_iam_recipients
    means: alerting
    safe: off
    example: {from: false, to: true}
  - type: google_billing_budget
    attribute: enable_project_level_recipients
    means: alerting
    safe: on
    example: {from: true, to: false}
  - type: google_essential_contacts_contact
    attribute: notification_category_subscriptions
    means: alerting
    safe: more
    example: {from: [SECURITY, BILLING], to: [BILLING]}
  - type: [google_scc_*, google_cloud_asset_*_feed]
    attribute: [pubsub_topic, pubsub_destination.topic, .dataset]
    means: recipient
    example: {from: security-findings, to: scratch}
  - type: google_scc_*_custom_module
    attribute: enablement_state
    means: detection
    safe: on
    example: {from: ENABLED, to: DISABLED}
  - type: google_model_armor_floorsetting
    attribute: [enable_floor_setting_enforcement, inspect_and_block]
    means: detection
    safe: on
    example: {from: true, to: false}
  - type: google_model_armor_floorsetting
    attribute: inspect_only
    means: detection
    safe: off
    example: {from: false, to: true}
  - type: [google_monitoring_alert_policy, google_monitoring_slo, google_billing_budget, google_monitoring_uptime_check_config]
    ends: [threshold value, threshold percent, forecast horizon, rolling period days, pings count, minute offset]
    means: tuning
    example: {at: google_monitoring_alert_policy.conditions.condition_threshold.threshold_value, from: 80, to: 85}
  - type: google_logging_metric
    attribute: [bucket_options.*, metric_descriptor.unit]
    means: tuning
    example: {from: 32, to: 64}
