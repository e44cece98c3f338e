types:
  - type: azurerm_active_directory_domain_service
    class: data

settings:
  - type: azurerm_active_directory_domain_service
    attribute: [tls_v1_enabled, ntlm_v1_enabled, kerberos_rc4_encryption_enabled, sync_ntlm_passwords]
    means: hardening
    safe: off
    example: {from: false, to: true}
  - type: azurerm_active_directory_domain_service
    attribute: kerberos_armoring_enabled
    means: hardening
    safe: on
    example: {from: true, to: false}
