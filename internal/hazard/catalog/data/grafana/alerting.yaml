types:
  - type: [grafana_rule_group, grafana_contact_point, grafana_notification_policy, grafana_apps_rules_alertrule_*,
           grafana_oncall_escalation, grafana_oncall_escalation_chain, grafana_oncall_integration, grafana_oncall_on_call_shift,
           grafana_oncall_route, grafana_oncall_schedule, grafana_oncall_user_notification_rule, grafana_synthetic_monitoring_check,
           grafana_synthetic_monitoring_check_alerts, grafana_slo, grafana_machine_learning_alert]
    class: guard
    guards: alerting
  - type: [grafana_mute_timing, grafana_apps_notifications_inhibitionrule_*, grafana_asserts_suppressed_assertions_config]
    class: guard
    guards: alerting
    traits: [excludes]
  - type: [grafana_oncall_outgoing_webhook, grafana_report]
    class: traffic
    traits: [joins]

settings:
  - type: grafana_rule_group
    attribute: rule.is_paused
    means: alerting
    safe: off
    example: {from: false, to: true}
  - type: grafana_rule_group
    attribute: [no_data_state, exec_err_state]
    means: alerting
    order: [[Alerting, NoData, Error], [KeepLast], [OK]]
    example: {from: Alerting, to: OK}
  - type: grafana_rule_group
    attribute: [rule.for, interval_seconds]
    means: alerting
    safe: lower
    example: {from: 5m, to: 2h}
  - type: [grafana_rule_group, grafana_notification_policy]
    attribute: mute_timings
    means: alerting
    safe: fewer
    example: {from: [], to: [weekends]}
  - type: [grafana_rule_group, grafana_notification_policy]
    attribute: contact_point
    means: recipient
    example: {from: on-call, to: chat}
  - type: [grafana_rule_group, grafana_notification_policy]
    attribute: [repeat_interval, group_interval, group_wait]
    means: tuning
    example: {from: 4h, to: 6h}
  - type: grafana_rule_group
    attribute: rule.annotations.*
    means: cosmetic
    example: {from: The disk is full, to: The disk is nearly full}
  - type: grafana_contact_point
    attribute: [url, addresses]
    means: recipient
    example: {from: ops@example.com, to: ops@example.org}
  - attribute: [disable_provenance, disable_resolve_message]
    means: tuning
    example: {from: false, to: true}
