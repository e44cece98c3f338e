types:
  - type: [azurerm_security_center_subscription_pricing, azurerm_advanced_threat_protection, azurerm_security_center_storage_defender,
           azurerm_security_center_setting, azurerm_security_center_auto_provisioning, azurerm_security_center_workspace,
           azurerm_iot_security_solution, azurerm_iot_security_device_group, azurerm_sentinel_alert_rule_*,
           azurerm_sentinel_data_connector_*, azurerm_sentinel_log_analytics_workspace_onboarding,
           azurerm_sentinel_threat_intelligence_indicator]
    class: guard
    guards: detection
  - type: [azurerm_security_center_contact, azurerm_security_center_automation]
    class: guard
    guards: alerting
  - type: [azurerm_security_center_server_vulnerability_assessment*, azurerm_security_center_assessment,
           azurerm_security_center_assessment_policy]
    class: guard
    guards: hardening
  - type: [azurerm_sentinel_automation_rule, azurerm_sentinel_watchlist, azurerm_sentinel_watchlist_item]
    class: config
    traits: [joins]
  - type: azurerm_sentinel_metadata
    class: cosmetic

settings:
  - type: azurerm_security_center_subscription_pricing
    attribute: tier
    means: detection
    safe: on
    example: {from: Standard, to: Free}
  - type: azurerm_security_center_subscription_pricing
    attribute: subplan
    means: detection
    order: [[P2], [P1]]
    example: {from: P2, to: P1}
  - type: azurerm_security_center_subscription_pricing
    attribute: extension.name
    means: detection
    safe: more
    example: {from: AgentlessVmScanning, to: null}
  - type: azurerm_security_center_auto_provisioning
    attribute: auto_provision
    means: detection
    safe: on
    example: {from: "On", to: "Off"}
  - type: [azurerm_advanced_threat_protection, azurerm_security_center_setting]
    attribute: .enabled
    means: detection
    safe: on
    example: {from: true, to: false}
  - type: azurerm_security_center_storage_defender
    attribute: [sensitive_data_discovery_enabled, malware_scanning_on_upload_enabled]
    means: detection
    safe: on
    example: {from: true, to: false}
  - type: azurerm_security_center_automation
    attribute: .scopes
    means: alerting
    safe: more
    example: {from: [/subscriptions/1, /subscriptions/2], to: [/subscriptions/1]}
  - type: azurerm_security_center_contact
    attribute: [.email, .phone]
    means: recipient
    example: {from: security@example.com, to: ana@example.org}
  - type: azurerm_sentinel_*
    attribute: [create_incident_enabled, exchange_enabled, sharepoint_enabled, teams_enabled]
    means: detection
    safe: on
    example: {from: true, to: false}
  - type: azurerm_sentinel_alert_rule_*
    attribute: .severity
    means: alerting
    order: [[High], [Medium], [Low], [Informational]]
    example: {from: High, to: Informational}
  - type: azurerm_sentinel_alert_rule_*
    attribute: [.tactics, .techniques, description_format, display_name_format]
    means: cosmetic
    example: {from: [Persistence], to: [Persistence, Impact]}
  - type: azurerm_sentinel_alert_rule_*
    attribute: grouping.enabled
    means: unknown
    example: {from: false, to: true}
  - type: azurerm_iot_security_solution
    attribute: recommendations_enabled.*
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: azurerm_iot_security_solution
    attribute: log_unmasked_ips_enabled
    means: hardening
    safe: off
    example: {from: false, to: true}
