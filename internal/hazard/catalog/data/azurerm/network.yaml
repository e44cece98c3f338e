types:
  - type: [azurerm_lb, azurerm_application_gateway, azurerm_firewall, azurerm_virtual_network_gateway, azurerm_virtual_network,
           azurerm_subnet, azurerm_nat_gateway]
    class: traffic
  - type: azurerm_public_ip
    class: traffic
    traits: [public-address]
  - type: [azurerm_network_security_group, azurerm_network_security_rule, azurerm_firewall_*rule_collection*]
    class: traffic
    traits: [firewall]
  - type: azurerm_public_ip_prefix
    class: traffic
    traits: [public-address]
  - type: [azurerm_route_table, azurerm_route]
    class: traffic
    traits: [route-table]
  - type: azurerm_network_watcher_flow_log
    class: guard
    guards: logging

settings:
  - type: azurerm_web_application_firewall_policy
    attribute: policy_settings.enabled
    means: detection
    safe: on
    example: {from: true, to: false}
  - type: azurerm_web_application_firewall_policy
    attribute: policy_settings.mode
    means: detection
    safe: on
    example: {from: Prevention, to: Detection}
  - type: azurerm_cdn_frontdoor_firewall_policy
    attribute: .enabled
    means: detection
    safe: on
    example: {from: true, to: false}
  - type: azurerm_cdn_frontdoor_firewall_policy
    attribute: mode
    means: detection
    safe: on
    example: {from: Prevention, to: Detection}
  - type: azurerm_application_gateway
    attribute: waf_configuration.enabled
    means: detection
    safe: on
    example: {from: true, to: false}
  - type: azurerm_application_gateway
    attribute: firewall_mode
    means: detection
    safe: on
    example: {from: Prevention, to: Detection}
  - type: azurerm_application_gateway
    attribute: firewall_policy_id
    means: detection
    safe: on
    example: {from: edge, to: null}
  - type: azurerm_firewall*
    attribute: [threat_intel_mode, threat_intelligence_mode, intrusion_detection.mode]
    means: detection
    safe: on
    example: {from: Deny, to: Off}
  - type: azurerm_network_watcher_flow_log
    attribute: .enabled
    means: logging
    safe: on
    example: {from: true, to: false}
  - type: azurerm_traffic_manager_*_endpoint
    attribute: .enabled
    means: destination
    example: {from: true, to: false}
  - type: azurerm_traffic_manager_*_endpoint
    attribute: [.weight, .priority]
    means: destination
    example: {from: 100, to: 0}
  - type: azurerm_cdn_frontdoor_origin
    attribute: .enabled
    means: destination
    example: {from: true, to: false}
  - type: azurerm_cdn_frontdoor_origin
    attribute: [.weight, .priority]
    means: destination
    example: {from: 100, to: 0}
  - type: azurerm_cdn_frontdoor_origin
    attribute: .host_name
    means: destination
    example: {from: blue, to: green}
  - type: azurerm_web_application_firewall_policy
    attribute: custom_rules.name
    means: block-list
    safe: more
    example: {from: one, to: null}
