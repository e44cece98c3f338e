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
