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
  - type: azurerm_stack_hci_deployment_setting
    attribute: [bitlocker_boot_volume_enabled, bitlocker_data_volume_enabled]
    means: encryption
    safe: on
    example: {from: true, to: false}
  - type: azurerm_stack_hci_deployment_setting
    attribute: [credential_guard_enabled, drift_control_enabled, side_channel_mitigation_enabled, wdac_enabled]
    means: hardening
    safe: on
    example: {from: true, to: false}
