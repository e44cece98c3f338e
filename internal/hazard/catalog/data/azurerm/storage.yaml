types:
  - type: [azurerm_storage_account, azurerm_storage_container, azurerm_storage_share, azurerm_storage_table,
           azurerm_storage_data_lake_gen2_filesystem, azurerm_storage_data_lake_gen2_path, azurerm_storage_blob,
           azurerm_storage_share_file, azurerm_storage_table_entity, azurerm_netapp_account, azurerm_netapp_volume_group_*,
           azurerm_elastic_san, azurerm_elastic_san_volume_group]
    class: data
  - type: azurerm_storage_queue
    class: data
    traits: [passing-data]
  - type: azurerm_storage_management_policy
    class: config
    traits: [expiry-policy]
  - type: azurerm_storage_container_immutability_policy
    class: guard
    guards: deletion-guard
  # Deleting the rules admits every network again.
  - type: azurerm_storage_account_network_rules
    class: guard
    guards: restriction
    traits: [public-access-block]
  - type: [azurerm_signalr_service_network_acl, azurerm_web_pubsub_network_acl, azurerm_iotcentral_application_network_rule_set]
    class: guard
    guards: restriction
  - type: [azurerm_storage_sync, azurerm_storage_sync_group, azurerm_storage_mover, azurerm_storage_mover_agent]
    class: traffic
  - type: [azurerm_storage_account_static_website, azurerm_storage_sync_*_endpoint, azurerm_hpc_cache_*_target,
           azurerm_vmware_netapp_volume_attachment]
    class: traffic
    traits: [joins]
  - type: [azurerm_storage_account_queue_properties, azurerm_storage_blob_inventory_policy, azurerm_storage_mover_project,
           azurerm_netapp_volume_quota_rule]
    class: config

settings:
  - type: azurerm_storage_account
    attribute: account_replication_type
    means: redundancy
    order: [[RAGZRS], [GZRS], [RAGRS], [GRS], [ZRS], [LRS]]
    example: {from: GRS, to: LRS}
  - type: azurerm_storage_account
    attribute: allow_nested_items_to_be_public
    means: public-block
    safe: off
    example: {from: false, to: true}
  - type: azurerm_storage_account
    attribute: [delete_retention_policy.days, container_delete_retention_policy.days, share_properties.retention_policy.days]
    means: versioning
    safe: on
    example: {from: 7, to: null}
  - type: azurerm_storage_account
    attribute: restore_policy.days
    means: backups
    safe: on
    example: {from: 7, to: null}
  - type: azurerm_storage_account
    attribute: [delete_retention_policy.days, container_delete_retention_policy.days, share_properties.retention_policy.days,
                restore_policy.days]
    means: retention
    safe: higher
    example: {from: 30, to: 7}
  - type: azurerm_storage_account
    attribute: permanent_delete_enabled
    means: deletion-guard
    safe: off
    example: {from: false, to: true}
  - type: azurerm_storage_account
    attribute: [sftp_enabled, local_user_enabled, nfsv3_enabled, cross_tenant_replication_enabled]
    means: hardening
    safe: off
    example: {from: false, to: true}
  - type: azurerm_storage_account
    attribute: default_to_oauth_authentication
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: azurerm_storage_account
    attribute: [allowed_copy_scope, sas_policy.expiration_period]
    means: hardening
    safe: on
    example: {from: AAD, to: null}
  - type: azurerm_storage_account
    attribute: [sas_policy.expiration_action, allowed_copy_scope]
    means: hardening
    order: [[Block, PrivateLink], [Log, AAD]]
    example: {from: Block, to: Log}
  - type: azurerm_storage_account
    attribute: [smb.versions, smb.authentication_types, kerberos_ticket_encryption_type]
    means: hardening
    unsafe: [smb2.1, ntlmv2, rc4-hmac]
    example: {from: [SMB3.1.1], to: [SMB3.1.1, SMB2.1]}
  - type: azurerm_storage_account
    attribute: default_share_level_permission
    means: privilege
    order: [[None], [StorageFileDataSmbShareReader], [StorageFileDataSmbShareContributor], [StorageFileDataSmbShareElevatedContributor]]
    example: {from: None, to: StorageFileDataSmbShareElevatedContributor}
  - type: [azurerm_storage_account, azurerm_storage_account_queue_properties]
    attribute: [change_feed_enabled, logging.read, logging.write, logging.delete, include_apis]
    means: logging
    safe: on
    example: {from: true, to: false}
  - type: azurerm_storage_account
    attribute: immutability_policy.state
    means: deletion-guard
    order: [[Locked, Unlocked], [Disabled]]
    example: {from: Unlocked, to: Disabled}
  - type: azurerm_storage_account
    attribute: immutability_policy.state
    means: lock
    unsafe: locked
    example: {from: Unlocked, to: Locked}
  - type: [azurerm_storage_account, azurerm_storage_container_immutability_policy]
    attribute: [period_since_creation_in_days, immutability_period_in_days]
    means: deletion-guard
    safe: higher
    example: {from: 365, to: 7}
  - attribute: [allow_protected_append_writes, protected_append_writes_enabled, protected_append_writes_all_enabled,
                encryption_scope_override_enabled]
    means: restriction
    safe: off
    example: {from: false, to: true}
  - type: azurerm_storage_account
    attribute: [last_access_time_enabled, large_file_share_enabled, multichannel_enabled]
    means: tuning
    example: {from: false, to: true}
  - type: [azurerm_storage_account, azurerm_storage_account_static_website]
    attribute: [index_document, error_404_document]
    means: tuning
    example: {from: 404.html, to: missing.html}
  - type: [azurerm_storage_account, azurerm_storage_share]
    attribute: .access_tier
    means: tuning
    example: {from: Hot, to: Cool}
  - type: azurerm_storage_container_immutability_policy
    attribute: locked
    means: lock
    safe: off
    example: {from: false, to: true}
  - type: azurerm_storage_management_policy
    attribute: [base_blob.delete_after_days_since_modification_greater_than, base_blob.delete_after_days_since_creation_greater_than,
                base_blob.delete_after_days_since_last_access_time_greater_than]
    means: expiry
    example: {from: 365, to: 7}
  - type: azurerm_storage_management_policy
    attribute: [version.delete_after_days_since_creation, snapshot.delete_after_days_since_creation_greater_than]
    means: version-expiry
    example: {from: 365, to: 7}
  # Unlike the archive, these tiers can be read at once.
  - type: azurerm_storage_management_policy
    attribute: [tier_to_cool_after_days_since_creation_greater_than, tier_to_cool_after_days_since_last_access_time_greater_than,
                tier_to_cool_after_days_since_modification_greater_than, tier_to_cold_after_days_since_creation_greater_than,
                tier_to_cold_after_days_since_last_access_time_greater_than, tier_to_cold_after_days_since_modification_greater_than,
                change_tier_to_cool_after_days_since_creation, auto_tier_to_hot_from_cool_enabled]
    means: tuning
    example: {from: 30, to: 60}
  - type: azurerm_storage_container
    attribute: container_access_type
    means: exposure
    unsafe: [blob, container]
    example: {from: private, to: blob}
  - type: [azurerm_storage_container, azurerm_storage_share, azurerm_storage_queue, azurerm_storage_blob]
    attribute: .metadata.*
    means: cosmetic
    example: {from: web, to: shop}
  - type: azurerm_storage_blob
    attribute: [cache_control, parallelism]
    means: tuning
    example: {from: max-age=60, to: max-age=3600}
  - type: azurerm_storage_account_local_user
    attribute: [permissions.read, permissions.write, permissions.delete, permissions.list, permissions.create]
    means: privilege
    safe: off
    example: {from: false, to: true}
  - type: azurerm_storage_account_local_user
    attribute: ssh_key_enabled
    means: credential
    safe: off
    example: {from: false, to: true}
  - type: azurerm_storage_blob_inventory_policy
    attribute: [include_blob_versions, include_deleted, include_snapshots]
    means: tuning
    example: {from: false, to: true}
  - type: azurerm_netapp_volume*
    attribute: [unix_read_write, kerberos_5_read_write_enabled, kerberos_5i_read_write_enabled, kerberos_5p_read_write_enabled]
    means: privilege
    safe: off
    example: {from: false, to: true}
  - type: azurerm_netapp_volume*
    attribute: [unix_read_only, kerberos_5_read_only_enabled, kerberos_5i_read_only_enabled, kerberos_5p_read_only_enabled]
    means: unknown
    example: {from: false, to: true}
  - type: azurerm_hpc_cache*
    attribute: root_squash_enabled
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: azurerm_hpc_cache*
    attribute: suid_enabled
    means: hardening
    safe: off
    example: {from: false, to: true}
  - type: azurerm_storage_account
    attribute: [hour_metrics.version, minute_metrics.version, logging.version, routing.choice]
    means: tuning
    example: {from: MicrosoftRouting, to: InternetRouting}
