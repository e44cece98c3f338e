types:
  - type: [newrelic_*_condition, newrelic_alert_channel, newrelic_alert_policy, newrelic_alert_policy_channel,
           newrelic_notification_channel, newrelic_notification_destination, newrelic_workflow, newrelic_synthetics_*monitor,
           newrelic_service_level]
    class: guard
    guards: alerting
  - type: [newrelic_alert_muting_rule, newrelic_monitor_downtime]
    class: guard
    guards: alerting
    traits: [excludes]
  - type: [newrelic_nrql_drop_rule, newrelic_pipeline_cloud_rule]
    class: guard
    guards: logging
    traits: [excludes]
  - type: newrelic_obfuscation_*
    class: guard
    guards: hardening
  - type: [newrelic_user, newrelic_group, newrelic_cloud_*_link_account]
    class: access
  - type: [newrelic_api_access_key, newrelic_synthetics_secure_credential]
    class: access
    traits: [secret]
  - type: [newrelic_application_settings, newrelic_log_parsing_rule, newrelic_events_to_metrics_rule, newrelic_key_transaction]
    class: config
  - type: [newrelic_one_dashboard*, newrelic_entity_tags, newrelic_workload]
    class: cosmetic

settings:
  - type: newrelic_nrql_alert_condition
    attribute: title_template
    means: cosmetic
    example: {from: Errors, to: Many errors}
