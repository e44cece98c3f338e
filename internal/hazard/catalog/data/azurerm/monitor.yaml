types:
  - type: azurerm_log_analytics_workspace
    class: data
  - type: [azurerm_monitor_aad_diagnostic_setting, azurerm_monitor_diagnostic_setting]
    class: guard
    guards: audit
  - type: [azurerm_monitor_metric_alert, azurerm_monitor_activity_log_alert]
    class: guard
    guards: alerting

settings:
  - type: azurerm_monitor_diagnostic_setting
    attribute: enabled_log.category
    means: audit
    safe: on
    example: {from: AuditEvent, to: null}
  - type: azurerm_monitor_diagnostic_setting
    attribute: enabled_log.category_group
    means: audit
    safe: on
    example: {from: audit, to: null}
  - type: azurerm_monitor_*_alert
    attribute: .enabled
    means: alerting
    safe: on
    example: {from: true, to: false}
  - type: azurerm_monitor_*_alert
    attribute: action_group_id
    means: alerting
    safe: on
    example: {from: one, to: null}
