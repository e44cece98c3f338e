types:
  - type: [pagerduty_service, pagerduty_service_integration, pagerduty_escalation_policy, pagerduty_schedule, pagerduty_schedulev2,
           pagerduty_user_contact_method, pagerduty_user_notification_rule, pagerduty_event_orchestration,
           pagerduty_event_orchestration_global, pagerduty_event_orchestration_integration, pagerduty_event_orchestration_router,
           pagerduty_event_orchestration_service, pagerduty_event_orchestration_unrouted, pagerduty_ruleset, pagerduty_ruleset_rule,
           pagerduty_event_rule, pagerduty_service_event_rule]
    class: guard
    guards: alerting
  - type: pagerduty_maintenance_window
    class: guard
    guards: alerting
    traits: [excludes]
  - type: [pagerduty_user, pagerduty_team, pagerduty_team_membership]
    class: access
  - type: [pagerduty_extension*, pagerduty_webhook_subscription, pagerduty_slack_connection]
    class: traffic
    traits: [joins]
  - type: [pagerduty_business_service*, pagerduty_service_dependency, pagerduty_*_custom_field*, pagerduty_incident_workflow*,
           pagerduty_alert_grouping_setting]
    class: config
  - type: [pagerduty_tag, pagerduty_tag_assignment]
    class: cosmetic
  - type: [pagerduty_user_contact_method, pagerduty_user_notification_rule]
    traits: [membership]

settings:
  - type: pagerduty_service
    attribute: urgency
    means: alerting
    order: [[high], [severity_based], [low]]
    example: {from: high, to: low}
  - type: pagerduty_service
    attribute: escalation_policy
    means: recipient
    example: {from: PT20YPA, to: PANZZEQ}
  - type: pagerduty_service
    attribute: auto_pause_notifications_parameters.enabled
    means: alerting
    safe: off
    example: {from: false, to: true}
  - type: pagerduty_escalation_policy
    attribute: escalation_delay_in_minutes
    means: alerting
    safe: lower
    example: {from: 10, to: 120}
  - type: pagerduty_escalation_policy
    attribute: num_loops
    means: alerting
    safe: higher
    example: {from: 3, to: 0}
  - type: [pagerduty_escalation_policy, pagerduty_schedule]
    attribute: [target.id, layer.users]
    means: recipient
    example: {from: PXPGF42, to: PLBP09X}
  - type: pagerduty_schedule
    attribute: time_zone
    means: unknown
    example: {from: Europe/Berlin, to: Asia/Tokyo}
  - type: pagerduty_event_orchestration_*
    attribute: [suppress, drop_event]
    means: alerting
    safe: off
    example: {from: false, to: true}
  - type: pagerduty_user
    attribute: [job_title, time_zone]
    means: cosmetic
    example: {from: Shop, to: Web shop}
  - type: [pagerduty_user, pagerduty_team_membership]
    attribute: .role
    means: administration
    unsafe: [admin, owner]
    example: {from: user, to: admin}
  - type: [pagerduty_user, pagerduty_team_membership]
    attribute: .role
    means: privilege
    order: [[restricted_access, read_only_limited_user, read_only_user], [observer], [limited_user, responder], [user, manager]]
    example: {from: observer, to: manager}
  - type: pagerduty_service
    attribute: acknowledgement_timeout
    means: tuning
    example: {from: 1800, to: 900}
  - type: pagerduty_service
    attribute: acknowledgement_timeout
    means: alerting
    unsafe: ["null", "0"]
    usual: true
    example: {from: 1800, to: "null"}
  - type: [pagerduty_event_orchestration_*, pagerduty_*_rule]
    attribute: [rule.label, actions.annotate, annotate.value]
    means: cosmetic
    example: {from: Shop, to: Web shop}
  - type: [pagerduty_event_orchestration_*, pagerduty_*_rule]
    attribute: [actions.severity, severity.value]
    means: alerting
    order: [[critical], [error], [warning], [info]]
    example: {from: critical, to: info}
  - type: [pagerduty_event_orchestration_*, pagerduty_*_rule]
    attribute: [route_to, route.value, actions.escalation_policy]
    means: recipient
    example: {from: PSV1PAY, to: unrouted}
  - type: pagerduty_event_orchestration_*
    attribute: actions.suspend
    means: alerting
    safe: off
    example: {from: 0, to: 3600}
  - type: pagerduty_*_rule
    attribute: suppress.value
    means: alerting
    safe: off
    example: {from: false, to: true}
  - type: pagerduty_user_contact_method
    attribute: .address
    means: recipient
    example: {from: "ana@example.com", to: "ana@example.org"}
  - type: pagerduty_user_notification_rule
    attribute: start_delay_in_minutes
    means: alerting
    safe: lower
    example: {from: 1, to: 30}
  - type: pagerduty_maintenance_window
    attribute: .services
    means: alerting
    safe: fewer
    example: {from: [PSV1WEB], to: [PSV1WEB, PSV2PAY]}
  - type: pagerduty_webhook_subscription
    attribute: delivery_method.url
    means: recipient
    example: {from: "https://a.example.com", to: "https://b.example.org"}
  - type: pagerduty_schedule
    attribute: layer.name
    means: cosmetic
    example: {from: Shop, to: Web shop}
