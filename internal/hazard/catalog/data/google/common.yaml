types:
  - type: [google_*_iam_member, google_*_iam_binding, google_*_iam_policy, google_*_iam_custom_role]
    class: access
    traits: [grant]

settings:
  - type: google_*_iam_audit_config
    attribute: log_type
    means: audit
    safe: on
    example: {from: DATA_READ, to: null}
  - type: google_*_iam_audit_config
    attribute: exempted_members
    means: audit
    safe: off
    example: {from: [], to: ["user:a@example.com"]}
  - type: google_*_organization_policy
    attribute: boolean_policy.enforced
    means: boundary
    safe: on
    example: {from: true, to: false}
  - attribute: log_config.enable
    means: logging
    safe: on
    example: {from: true, to: false}
  - attribute: log_config.metadata
    means: logging
    safe: on
    example: {from: INCLUDE_ALL_METADATA, to: null}
  - attribute: logging.log_bucket
    means: logging
    safe: on
    example: {from: one, to: null}
  - attribute: [enable_secure_boot, enable_shielded_nodes, uniform_bucket_level_access, network_policy.enabled]
    means: hardening
    safe: on
    example: {from: true, to: false}
  - attribute: default_kms_key_name
    means: hardening
    safe: on
    example: {from: one, to: null}
  - attribute: dnssec_config.state
    means: hardening
    safe: on
    example: {from: on, to: off}
  - attribute: [node_count, target_size, num_nodes, replica_count, manual_instance_count]
    means: headcount
    safe: higher
    example: {from: 4, to: 3}
  - attribute: [min_node_count, max_node_count, min_replicas, max_replicas, min_instance_count, max_instance_count,
                processing_units, memory_size_gb]
    means: capacity
    safe: higher
    example: {from: 4, to: 3}
  - attribute: [containers.image, version.instance_template]
    means: release
    example: {from: blue, to: green}
  - attribute: [.database_version, .redis_version]
    means: engine-version
    example: {from: "15", to: "16"}
  - attribute: [settings.disk_size, file_shares.capacity_gb]
    means: storage-size
    safe: higher
    example: {from: 100, to: 20}
  - attribute: [retention_policy.is_locked, .locked]
    means: lock
    safe: off
    example: {from: false, to: true}
  - attribute: [retention_duration, message_retention_duration, version_retention_period]
    means: retention
    safe: higher
    example: {from: "604800s", to: "600s"}
  - attribute: [retained_backups, transaction_log_retention_days, max_retention_days, retention_duration_seconds]
    means: retention
    safe: higher
    example: {from: 30, to: 7}
  - attribute: ip_configuration.ipv4_enabled
    means: endpoint
    safe: off
    example: {from: false, to: true}
  - attribute: [enable_private_nodes, enable_private_endpoint]
    means: endpoint
    safe: on
    example: {from: true, to: false}
