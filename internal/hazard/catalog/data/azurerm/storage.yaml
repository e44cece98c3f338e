types:
  - type: [azurerm_storage_account, azurerm_storage_container, azurerm_storage_share, azurerm_storage_table,
           azurerm_storage_data_lake_gen2_filesystem, azurerm_snapshot, azurerm_managed_disk]
    class: data
  - type: azurerm_storage_queue
    class: data
    traits: [passing-data]
  - type: azurerm_storage_management_policy
    class: config
    traits: [expiry-policy]

settings:
  - type: azurerm_storage_account
    attribute: account_replication_type
    means: redundancy
    safe: on
    example: {from: GRS, to: LRS}
  - type: azurerm_storage_container_immutability_policy
    attribute: locked
    means: lock
    safe: off
    example: {from: false, to: true}
  - type: azurerm_storage_management_policy
    attribute: [base_blob.delete_after_days_since_modification_greater_than,
                base_blob.delete_after_days_since_creation_greater_than,
                base_blob.delete_after_days_since_last_access_time_greater_than]
    means: expiry
    example: {from: 365, to: 7}
  - type: azurerm_storage_management_policy
    attribute: [version.delete_after_days_since_creation, snapshot.delete_after_days_since_creation_greater_than]
    means: version-expiry
    example: {from: 365, to: 7}
  - type: azurerm_storage_container
    attribute: container_access_type
    means: exposure
    unsafe: [blob, container]
    example: {from: private, to: blob}
