types:
  - type: [azurerm_recovery_services_vault, azurerm_data_protection_backup_vault, azurerm_netapp_backup_vault,
           azurerm_postgresql_flexible_server_backup, azurerm_oracle_autonomous_database_backup,
           azurerm_oracle_autonomous_database_clone_from_backup, azurerm_virtual_machine_restore_point]
    class: data
  - type: [azurerm_backup_protected_*, azurerm_backup_policy_*, azurerm_backup_container_storage_account,
           azurerm_data_protection_backup_instance_*, azurerm_data_protection_backup_policy_*, azurerm_site_recovery_*]
    class: guard
    guards: backups
  - type: [azurerm_data_protection_resource_guard, azurerm_recovery_services_vault_resource_guard_association]
    class: guard
    guards: deletion-guard

settings:
  - type: [azurerm_recovery_services_vault, azurerm_data_protection_backup_vault]
    attribute: immutability
    means: deletion-guard
    order: [[Locked, Unlocked], [Disabled]]
    example: {from: Unlocked, to: Disabled}
  - type: [azurerm_recovery_services_vault, azurerm_data_protection_backup_vault]
    attribute: immutability
    means: lock
    unsafe: locked
    example: {from: Unlocked, to: Locked}
  - type: azurerm_data_protection_backup_vault
    attribute: soft_delete
    means: versioning
    order: [[AlwaysOn, On], [Off]]
    example: {from: "On", to: "Off"}
  - type: azurerm_data_protection_backup_vault
    attribute: soft_delete
    means: lock
    unsafe: alwayson
    example: {from: "On", to: AlwaysOn}
  - type: [azurerm_recovery_services_vault, azurerm_data_protection_backup_vault]
    attribute: [storage_mode_type, .redundancy]
    means: redundancy
    order: [[GeoRedundant], [ZoneRedundant], [LocallyRedundant]]
    example: {from: GeoRedundant, to: LocallyRedundant}
  - attribute: cross_region_restore_enabled
    means: redundancy
    safe: on
    example: {from: true, to: false}
  - type: azurerm_backup_policy_*
    attribute: [retention_daily.count, retention_weekly.count, retention_monthly.count, retention_yearly.count, simple_retention.count,
                instant_restore_retention_days]
    means: retention
    safe: higher
    example: {from: 30, to: 7}
  - type: azurerm_backup_policy_*
    attribute: [retention_weekly.count, retention_monthly.count, retention_yearly.count]
    means: backups
    safe: on
    example: {from: 12, to: null}
  - type: azurerm_backup_policy_*
    attribute: backup.frequency
    means: backups
    order: [[Hourly], [Daily], [Weekly]]
    example: {from: Hourly, to: Weekly}
  - type: azurerm_backup_policy_*
    attribute: backup.time
    means: tuning
    example: {from: "23:00", to: "02:00"}
  - type: azurerm_backup_protected_vm
    attribute: protection_state
    means: backups
    order: [[Protected], [ProtectionStopped, BackupsSuspended, ProtectionPaused]]
    example: {from: Protected, to: ProtectionStopped}
  - type: azurerm_data_protection_backup_instance_kubernetes_cluster
    attribute: [volume_snapshot_enabled, cluster_scoped_resources_enabled]
    means: backups
    safe: on
    example: {from: true, to: false}
  - type: azurerm_data_protection_backup_policy_*
    attribute: [life_cycle.duration, retention_rule.duration]
    means: retention
    safe: higher
    example: {from: P30D, to: P7D}
