types:
  - type: sentry_project
    class: data
  - type: sentry_organization
    class: data
    traits: [container]
  - type: [sentry_alert, sentry_*_alert, sentry_*_monitor, sentry_notification_action, sentry_integration_*]
    class: guard
    guards: alerting
  - type: [sentry_key, sentry_team, sentry_team_member, sentry_organization_member]
    class: access
  - type: [sentry_project_ownership, sentry_project_inbound_data_filter, sentry_project_symbol_source, sentry_*_spike_protection,
           sentry_organization_code_mapping, sentry_organization_repository]
    class: config
  - type: sentry_dashboard
    class: cosmetic

settings:
  - type: sentry_project
    attribute: [digests_max_delay, digests_min_delay, resolve_age]
    means: tuning
    example: {from: 300, to: 600}
