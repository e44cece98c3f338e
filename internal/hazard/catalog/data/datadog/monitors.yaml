types:
  - type: [datadog_monitor, datadog_monitor_json, datadog_monitor_notification_rule, datadog_synthetics_test, datadog_synthetics_suite,
           datadog_service_level_objective, datadog_on_call_*, datadog_team_notification_rule, datadog_security_notification_rule,
           datadog_integration_pagerduty, datadog_integration_pagerduty_service_object, datadog_integration_opsgenie_service_object,
           datadog_integration_slack_channel]
    class: guard
    guards: alerting
  - type: [datadog_downtime, datadog_downtime_schedule]
    class: guard
    guards: alerting
    traits: [excludes]
  - type: [datadog_webhook, datadog_logs_custom_destination, datadog_org_connection, datadog_observability_pipeline]
    class: traffic
    traits: [joins]
  - type: datadog_synthetics_private_location
    class: traffic
  - type: [datadog_monitor_config_policy, datadog_slo_correction, datadog_synthetics_concurrency_cap, datadog_synthetics_global_variable,
           datadog_incident_*]
    class: config
  - type: [datadog_dashboard, datadog_dashboard_json, datadog_dashboard_list, datadog_dashboard_v2, datadog_powerpack*,
           datadog_metric_metadata, datadog_service_definition_yaml, datadog_software_catalog, datadog_team_link]
    class: cosmetic
  - type: datadog_rum_application
    class: traffic
  - type: [datadog_screenboard, datadog_timeboard, datadog_notebook, datadog_incident_notification_template]
    class: cosmetic

settings:
  - type: datadog_monitor
    attribute: notify_no_data
    means: alerting
    safe: on
    example: {from: true, to: false}
  - type: datadog_monitor
    attribute: on_missing_data
    means: alerting
    order: [[show_and_notify_no_data], [show_no_data, default], [resolve]]
    example: {from: show_and_notify_no_data, to: resolve}
  - type: datadog_monitor
    attribute: draft_status
    means: alerting
    order: [[published], [draft]]
    example: {from: published, to: draft}
  - type: datadog_monitor
    attribute: [renotify_interval, renotify_occurrences]
    means: tuning
    example: {from: 60, to: 120}
  - type: datadog_monitor
    attribute: renotify_interval
    means: alerting
    unsafe: "0"
    example: {from: 60, to: 0}
  - type: datadog_monitor
    attribute: [include_tags, enable_logs_sample, enable_samples, validate]
    means: tuning
    example: {from: false, to: true}
  - type: datadog_monitor
    attribute: [notify_audit, require_full_window, force_delete, group_retention_duration]
    means: unknown
    example: {from: false, to: true}
  - attribute: restricted_roles
    means: privilege
    safe: narrower
    example: {from: [sre], to: []}
  - type: datadog_synthetics_test
    attribute: .status
    means: alerting
    order: [[live], [paused]]
    example: {from: live, to: paused}
  - type: datadog_synthetics_test
    attribute: locations
    means: alerting
    safe: more
    example: {from: ["aws:eu-west-1", "aws:us-east-1"], to: ["aws:eu-west-1"]}
  - type: datadog_synthetics_test
    attribute: [tick_every, min_location_failed, min_failure_duration]
    means: alerting
    safe: lower
    example: {from: 60, to: 3600}
  - type: datadog_synthetics_test
    attribute: [accept_self_signed, allow_insecure, ignore_server_certificate_error]
    means: hardening
    safe: off
    usual: true
    example: {from: false, to: true}
  - type: datadog_downtime*
    attribute: .scope
    means: scope
    safe: narrower
    example: {from: "env:staging", to: "*"}
  - type: datadog_webhook
    attribute: .url
    means: recipient
    example: {from: "https://hooks.example.com", to: "https://hooks.example.org"}
  - type: [datadog_monitor, datadog_synthetics_test]
    attribute: [.message, .escalation_message]
    means: alerting
    safe: more
    parts: '@[\w.@-]*\w'
    example: {from: "Down. @pagerduty-shop", to: Down.}
  - type: [datadog_monitor, datadog_synthetics_test]
    attribute: [.message, .escalation_message]
    means: cosmetic
    example: {from: Down., to: It is down.}
  - type: [datadog_monitor, datadog_synthetics_test]
    attribute: [notification_preset_name, monitor_name, assets.*]
    means: cosmetic
    example: {from: Shop, to: Web shop}
  - type: [datadog_monitor, datadog_synthetics_test]
    attribute: [.priority, monitor_priority]
    means: tuning
    example: {from: 3, to: 2}
  - type: datadog_synthetics_test
    attribute: [retry.count, retry.interval, monitor_options.renotify_interval, monitor_options.renotify_occurrences, no_screenshot,
                initial_navigation_timeout]
    means: tuning
    example: {from: 1, to: 2}
  - type: datadog_synthetics_test
    attribute: [browser_step.name, api_step.name]
    means: cosmetic
    example: {from: Shop, to: Web shop}
  - type: datadog_synthetics_test
    attribute: allow_failure
    means: alerting
    safe: off
    usual: true
    example: {from: false, to: true}
  - type: datadog_service_level_objective
    attribute: [thresholds.warning, warning_threshold, target_display, warning_display]
    means: tuning
    example: {from: 99.9, to: 99.95}
  - type: datadog_service_level_objective
    attribute: [thresholds.target, target_threshold]
    means: alerting
    safe: higher
    example: {from: 99.9, to: 95}
  - type: datadog_service_level_objective
    attribute: monitor_ids
    means: alerting
    safe: more
    example: {from: [11, 12], to: [11]}
  - type: datadog_downtime*
    attribute: [.message, display_timezone]
    means: cosmetic
    example: {from: Shop, to: Web shop}
  - type: datadog_webhook
    attribute: .payload.*
    means: tuning
    example: {from: "$EVENT_TITLE", to: "$EVENT_TITLE $LINK"}
  - type: datadog_integration_slack_channel
    attribute: display.*
    means: cosmetic
    example: {from: true, to: false}
