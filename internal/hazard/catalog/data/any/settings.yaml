settings:
  - attribute: [encrypted, storage_encrypted, at_rest_encryption_enabled, transit_encryption_enabled, https_only]
    means: encryption
    safe: on
    example: {from: true, to: false}
  - attribute: backup_retention_period
    means: backups
    safe: on
    example: {from: 7, to: 0}
  - attribute: [versioning.enabled, versioning_enabled]
    means: versioning
    safe: on
    example: {from: true, to: false}
  - attribute: [point_in_time_recovery.enabled, backup_configuration.enabled]
    means: backups
    safe: on
    example: {from: true, to: false}
  - attribute: [deletion_protection, deletion_protection_enabled, enable_deletion_protection, delete_protection,
                disable_api_termination, termination_protection, purge_protection_enabled]
    means: deletion-guard
    safe: on
    example: {from: true, to: false}
  - attribute: [force_destroy, force_delete, skip_final_snapshot]
    means: deletion-guard
    safe: off
    example: {from: false, to: true}
  - attribute: deletion_policy
    means: deletion-guard
    safe: on
    example: {from: PREVENT, to: DELETE}
  - attribute: [retention_in_days, retention_days, retention_period, backup_retention_period]
    means: retention
    safe: higher
    example: {from: 30, to: 7}
  - attribute: [.name, .label, Sid, .tags.*, .tags_all.*, .tag.*, tag_specifications.*, volume_tags.*, .labels.*, .effective_labels.*,
                .terraform_labels.*, user_labels.*, resource_labels.*, .custom_tags.*, .freeform_tags.*, .timeouts.*]
    means: cosmetic
    example: {from: web, to: shop}
  - attribute: publicly_accessible
    means: exposure
    safe: off
    example: {from: false, to: true}
  - attribute: [acl, predefined_acl]
    means: exposure
    unsafe: public*
    example: {from: private, to: public-read}
  - attribute: [.etag, .modified_on, .modified_at, .updated_at, .update_time, .last_modified, .last_modified_time, .last_updated]
    means: cosmetic
    example: {from: a, to: b}
  - attribute: .custom_metadata.*
    means: cosmetic
    example: {from: sales, to: support}
  - attribute: publicly_accessible
    means: endpoint
    safe: off
    example: {from: false, to: true}
  - attribute: [max_open_connections, max_idle_connections, max_connection_lifetime, pool_size]
    means: tuning
    example: {from: 4, to: 8}
  - type: "*_table"
    attribute: [column.name, columns.name]
    means: part
    safe: more
    example: {from: vat, to: null}
  - type: ["*_record", "*_record_set", "*_recordset*", "*_rrset", "*_domain_entry"]
    attribute: ttl
    means: cosmetic
    example: {from: 3600, to: 60}
  - type: ["*_record", "*_record_set", "*_recordset*", "*_rrset", "*_domain_entry"]
    attribute: name
    means: unknown
    example: {from: www, to: ww}
  - attribute: cleanup.policy
    means: deletion-guard
    order: [[compact], [delete]]
    example: {from: compact, to: delete}
