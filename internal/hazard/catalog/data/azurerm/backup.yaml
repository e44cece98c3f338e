types:
  - type: azurerm_recovery_services_vault
    class: data
  - type: azurerm_backup_protected_vm
    class: guard
    guards: backups
