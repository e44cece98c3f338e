types:
  - type: [google_logging_project_sink, google_logging_folder_sink, google_logging_organization_sink]
    class: guard
    guards: audit
  - type: google_monitoring_alert_policy
    class: guard
    guards: alerting

settings:
  - type: google_logging_*_sink
    attribute: .disabled
    means: audit
    safe: off
    example: {from: false, to: true}
  - type: google_logging_*_sink
    attribute: exclusions.filter
    means: exclusion
    safe: fewer
    example: {from: null, to: "severity < ERROR"}
  - type: google_monitoring_alert_policy
    attribute: .enabled
    means: alerting
    safe: on
    example: {from: true, to: false}
  - type: google_monitoring_alert_policy
    attribute: notification_channels
    means: alerting
    safe: on
    example: {from: [one], to: []}
