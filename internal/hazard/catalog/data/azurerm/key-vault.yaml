types:
  - type: [azurerm_key_vault_key, azurerm_key_vault]
    class: data
    traits: [encryption-key]
  - type: [azurerm_key_vault_secret, azurerm_key_vault_certificate]
    class: access
    traits: [secret]
  - type: azurerm_key_vault_access_policy
    class: access
    traits: [grant]

settings:
  - type: azurerm_key_vault
    attribute: [rbac_authorization_enabled, enable_rbac_authorization]
    means: unknown
    example: {from: false, to: true}
