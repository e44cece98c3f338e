types:
  - type: [azurerm_security_center_subscription_pricing, azurerm_advanced_threat_protection]
    class: guard
    guards: detection

settings:
  - type: azurerm_security_center_subscription_pricing
    attribute: tier
    means: detection
    safe: on
    example: {from: Standard, to: Free}
  - type: azurerm_advanced_threat_protection
    attribute: enabled
    means: detection
    safe: on
    example: {from: true, to: false}
