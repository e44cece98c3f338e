types:
  - type: [google_storage_bucket, google_storage_folder, google_filestore_instance, google_filestore_backup, google_netapp_backup,
           google_lustre_instance, google_parallelstore_instance]
    class: data
  - type: google_storage_hmac_key
    class: access
    traits: [secret, generated-secret]
  - type: [google_storage_bucket_access_control, google_storage_object_access_control, google_storage_default_object_access_control]
    class: access
    traits: [grant]
  - type: [google_storage_managed_folder, google_netapp_active_directory]
    class: access
  # An object's content comes from the code, and a cache's from its bucket.
  - type: [google_storage_bucket_object, google_storage_anywhere_cache, google_netapp_volume_quota_rule]
    class: config
  - type: [google_storage_notification, google_storage_transfer_job]
    class: traffic
    traits: [joins]
  - type: google_netapp_kmsconfig
    class: guard
    guards: encryption
  - type: [google_backup_dr_restore_workload, google_gke_backup_restore_plan, google_gke_backup_restore_channel]
    class: config
    traits: [joins]

settings:
  - type: google_storage_bucket
    attribute: soft_delete_policy.retention_duration_seconds
    means: versioning
    safe: higher
    example: {from: 604800, to: 0}
  - type: google_storage_bucket
    attribute: retention_policy.retention_period
    means: deletion-guard
    safe: on
    example: {from: 2592000, to: null}
  - type: google_storage_bucket
    attribute: retention_policy.retention_period
    means: deletion-guard
    safe: higher
    example: {from: 2592000, to: 86400}
  - type: [google_storage_bucket, google_storage_bucket_object]
    attribute: [default_event_based_hold, event_based_hold, temporary_hold, enable_object_retention]
    means: deletion-guard
    safe: on
    example: {from: true, to: false}
  - type: [google_storage_bucket, google_logging_*_bucket_config, google_gke_backup_backup_plan]
    attribute: [retention_policy.is_locked, retention_policy.locked, .locked]
    means: lock
    safe: off
    example: {from: false, to: true}
  - type: google_storage_bucket
    attribute: uniform_bucket_level_access
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: google_storage_bucket
    attribute: public_access_prevention
    means: public-block
    order: [[enforced], [inherited]]
    example: {from: enforced, to: inherited}
  - type: google_storage_bucket
    attribute: logging.log_bucket
    means: logging
    safe: on
    example: {from: acme-access-logs, to: null}
  - type: google_storage_bucket
    attribute: [logging.log_object_prefix, cors.response_header, autoclass.*, website.not_found_page]
    means: tuning
    example: {from: logs/, to: access/}
  - type: google_storage_bucket
    attribute: [cors.origin, cors.method]
    means: allow-list
    safe: fewer
    example: {from: ["https://example.com"], to: ["https://example.com", "*"]}
  - type: google_storage_bucket
    attribute: ip_filter.mode
    means: restriction
    safe: on
    example: {from: Enabled, to: Disabled}
  # Unlike a fence, an empty list here admits nobody.
  - type: google_storage_bucket
    attribute: allowed_ip_cidr_ranges
    means: allow-list
    safe: fewer
    example: {from: [203.0.113.0/24], to: [203.0.113.0/24, 198.51.100.0/24]}
  - type: google_storage_bucket
    attribute: rpo
    means: redundancy
    order: [[ASYNC_TURBO], [DEFAULT]]
    example: {from: ASYNC_TURBO, to: DEFAULT}
  - type: google_storage_bucket
    attribute: [condition.age, condition.days_since_custom_time]
    means: expiry
    example: {from: 365, to: 7}
  - type: google_storage_bucket
    attribute: [condition.created_before, condition.custom_time_before]
    means: expiry
    example: {from: null, to: "2030-01-01"}
  - type: google_storage_bucket
    attribute: [num_newer_versions, days_since_noncurrent_time]
    means: version-expiry
    example: {from: 365, to: 7}
  - type: google_storage_bucket
    attribute: [matches_prefix, matches_suffix, matches_storage_class]
    means: scope
    safe: narrower
    example: {from: [tmp/], to: []}
  - type: google_storage_bucket
    attribute: with_state
    means: scope
    order: [[ARCHIVED], [LIVE, ANY]]
    example: {from: ARCHIVED, to: LIVE}
  - type: google_storage_hmac_key
    attribute: state
    means: credential
    safe: off
    example: {from: INACTIVE, to: ACTIVE}
  - type: [google_storage_notification, google_storage_transfer_job]
    attribute: [.topic, gcs_data_sink.bucket_name, pubsub_topic]
    means: recipient
    example: {from: acme-archive, to: partner-inbox}
  - type: google_storage_transfer_job
    attribute: [delete_objects_unique_in_sink, delete_objects_from_source_after_transfer, overwrite_objects_already_existing_in_sink]
    means: deletion-guard
    safe: off
    example: {from: false, to: true}
  - type: google_storage_transfer_job
    attribute: .status
    means: running
    order: [[ENABLED], [DISABLED, DELETED]]
    example: {from: ENABLED, to: DISABLED}
  - type: google_filestore_instance
    attribute: file_shares.capacity_gb
    means: storage-size
    safe: higher
    example: {from: 2048, to: 1024}
  - type: [google_filestore_instance, google_netapp_volume]
    attribute: squash_mode
    means: hardening
    order: [[ALL_SQUASH], [ROOT_SQUASH], [NO_ROOT_SQUASH]]
    example: {from: ALL_SQUASH, to: NO_ROOT_SQUASH}
  - type: google_filestore_instance
    attribute: nfs_export_options.ip_ranges
    means: allow-list
    safe: fewer
    example: {from: [10.0.0.0/24], to: [10.0.0.0/24, 10.8.0.0/16]}
  - type: [google_netapp_volume, google_netapp_volume_replication]
    attribute: [snapshot_policy.enabled, replication_enabled]
    means: backups
    safe: on
    example: {from: true, to: false}
  - type: google_netapp_volume
    attribute: kerberos_enabled
    means: authentication
    safe: on
    example: {from: true, to: false}
  - type: google_netapp_volume_replication
    attribute: delete_destination_volume
    means: deletion-guard
    safe: off
    example: {from: false, to: true}
  - type: google_netapp_*
    attribute: [allow_auto_tiering, hot_tier_bypass_mode_enabled, cifs_change_notify_enabled, kerberos5_read_only, kerberos5i_read_only,
                kerberos5p_read_only]
    means: unknown
    example: {from: false, to: true}
  - type: google_gke_backup_backup_plan
    attribute: [include_volume_data, include_secrets, all_namespaces]
    means: backups
    safe: on
    example: {from: true, to: false}
  - type: google_gke_backup_backup_plan
    attribute: backup_delete_lock_days
    means: deletion-guard
    safe: higher
    example: {from: 30, to: 1}
  - type: google_backup_dr_backup_vault
    attribute: [ignore_backup_plan_references, ignore_inactive_datasources]
    means: deletion-guard
    safe: off
    example: {from: false, to: true}
  - type: google_backup_dr_backup_vault
    attribute: backup_minimum_enforced_retention_duration
    means: deletion-guard
    safe: higher
    example: {from: 2592000s, to: 86400s}
  - type: google_backup_dr_backup_vault
    attribute: access_restriction
    means: allow-list
    order: [[WITHIN_PROJECT], [WITHIN_ORGANIZATION], [WITHIN_ORG_BUT_UNRESTRICTED_FOR_BA], [UNRESTRICTED]]
    example: {from: WITHIN_PROJECT, to: UNRESTRICTED}
  - type: google_storage_bucket_object
    attribute: [.cache_control, .content_language, .content_disposition]
    means: tuning
    example: {from: max-age=300, to: max-age=60}
  - type: google_storage_bucket
    attribute: website.main_page_suffix
    means: tuning
    example: {from: index.htm, to: index.html}
  - type: google_storage_transfer_job
    attribute: start_time_of_day.*
    means: tuning
    example: {from: 2, to: 3}
