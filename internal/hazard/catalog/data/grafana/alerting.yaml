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
  - type: grafana_contact_point
    attribute: [slack.text, slack.username, email.subject, email.message, teams.message, teams.section_title, discord.message,
                telegram.message, googlechat.message, opsgenie.message, webhook.message]
    means: cosmetic
    example: {from: Shop, to: Web shop}
  - type: grafana_contact_point
    attribute: [single_email, use_discord_username, disable_web_page_preview]
    means: tuning
    example: {from: false, to: true}
  - type: grafana_contact_point
    attribute: [slack.recipient, telegram.chat_id, sns.topic]
    means: recipient
    example: {from: "#alerts", to: "#alerts-test"}
  - type: grafana_contact_point
    attribute: pagerduty.severity
    means: alerting
    order: [[critical], [error], [warning], [info]]
    example: {from: critical, to: info}
  - type: [grafana_rule_group, grafana_notification_policy]
    attribute: [group_by, keep_firing_for]
    means: tuning
    example: {from: [alertname], to: [alertname, cluster]}
  - type: [grafana_oncall_schedule, grafana_oncall_route]
    attribute: slack.channel_id
    means: recipient
    example: {from: C01OPS, to: C02TEST}
  - type: [grafana_oncall_escalation, grafana_oncall_route, grafana_oncall_on_call_shift]
    attribute: [persons_to_notify, notify_on_call_from_schedule, escalation_chain_id, .users]
    means: recipient
    example: {from: primary, to: secondary}
  - type: grafana_synthetic_monitoring_check
    attribute: .probes
    means: alerting
    safe: more
    example: {from: [1, 2], to: [1]}
  - type: [grafana_rule_group, grafana_notification_policy]
    attribute: active_timings
    means: alerting
    safe: fewer
    example: {from: [], to: [office-hours]}
