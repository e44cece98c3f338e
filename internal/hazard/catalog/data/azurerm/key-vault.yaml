types:
  - type: [azurerm_key_vault_key, azurerm_key_vault, azurerm_key_vault_managed_hardware_security_module,
           azurerm_key_vault_managed_hardware_security_module_key, azurerm_dedicated_hardware_security_module,
           azurerm_storage_encryption_scope]
    class: data
    traits: [encryption-key]
  - type: [azurerm_key_vault_secret, azurerm_key_vault_certificate]
    class: access
    traits: [secret]
  - type: azurerm_key_vault_access_policy
    class: access
    traits: [grant]
  - type: [azurerm_key_vault_managed_storage_account, azurerm_key_vault_certificate_issuer, azurerm_attestation_provider]
    class: access
  - type: azurerm_key_vault_certificate_contacts
    class: guard
    guards: alerting
  # Without one of these, Azure still encrypts with its own key.
  - type: [azurerm_*_customer_managed_key, azurerm_netapp_account_encryption, azurerm_synapse_workspace_key]
    class: guard
    guards: hardening
  - type: azurerm_key_vault_managed_hardware_security_module_key_rotation_policy
    class: guard
    guards: hardening

settings:
  # Either way, all who had access by the other model lose it.
  - type: azurerm_key_vault
    attribute: [rbac_authorization_enabled, enable_rbac_authorization]
    means: unknown
    example: {from: false, to: true}
  # These let a service of Azure read the vault's secrets.
  - type: azurerm_key_vault
    attribute: [enabled_for_deployment, enabled_for_disk_encryption, enabled_for_template_deployment]
    means: allow-list
    safe: off
    example: {from: false, to: true}
  - type: [azurerm_key_vault_key, azurerm_key_vault_managed_hardware_security_module_key]
    attribute: key_opts
    means: privilege
    safe: fewer
    example: {from: [verify], to: [verify, sign]}
  - type: [azurerm_key_vault_key, azurerm_key_vault_secret]
    attribute: expiration_date
    means: restriction
    safe: more
    example: {from: "2030-01-01T00:00:00Z", to: null}
  - type: azurerm_key_vault_key
    attribute: [automatic.time_after_creation, automatic.time_before_expiry]
    means: hardening
    safe: on
    example: {from: P90D, to: null}
  - type: azurerm_key_vault_key
    attribute: [automatic.time_after_creation, rotation_policy.expire_after]
    means: hardening
    safe: lower
    example: {from: P90D, to: P720D}
  - type: [azurerm_key_vault_key, azurerm_key_vault_certificate]
    attribute: key_type
    means: hardening
    order: [[RSA-HSM, EC-HSM], [RSA, EC]]
    example: {from: RSA-HSM, to: RSA}
  - type: azurerm_key_vault_certificate
    attribute: action_type
    means: hardening
    order: [[AutoRenew], [EmailContacts]]
    example: {from: AutoRenew, to: EmailContacts}
  - type: azurerm_key_vault_certificate
    attribute: reuse_key
    means: hardening
    safe: off
    example: {from: false, to: true}
  - type: azurerm_key_vault_secret
    attribute: content_type
    means: cosmetic
    example: {from: text/plain, to: password}
  - type: azurerm_key_vault_managed_storage_account
    attribute: regenerate_key_automatically
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: azurerm_key_vault
    attribute: [contact.phone, contact.name]
    means: cosmetic
    example: {from: "555-0100", to: "555-0101"}
