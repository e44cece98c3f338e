settings:
  - attribute: [https_traffic_only_enabled, ssl_enforcement_enabled, transparent_data_encryption_enabled,
                infrastructure_encryption_enabled, encryption_at_host_enabled, require_https, host_encryption_enabled,
                encryption_in_transit_enabled]
    means: encryption
    safe: on
    example: {from: true, to: false}
  - type: azurerm_*_flexible_server_configuration
    named: require_secure_transport
    means: encryption
    safe: on
    example: {from: on, to: off}
  - attribute: unauthenticated_action
    means: authentication
    safe: on
    example: {from: Return401, to: AllowAnonymous}
  - attribute: unauthenticated_client_action
    means: authentication
    safe: on
    example: {from: RedirectToLoginPage, to: AllowAnonymous}
  - attribute: [auth_settings.enabled, auth_enabled, require_authentication, disable_password_authentication,
                azuread_authentication_only]
    means: authentication
    safe: on
    example: {from: true, to: false}
  - attribute: [delete_retention_policy.days, container_delete_retention_policy.days]
    means: versioning
    safe: on
    example: {from: 7, to: 0}
  - attribute: soft_delete_enabled
    means: versioning
    safe: on
    example: {from: true, to: false}
  - attribute: [geo_redundant_backup_enabled, rdb_backup_enabled]
    means: backups
    safe: on
    example: {from: true, to: false}
  - attribute: [secure_boot_enabled, azure_policy_enabled, local_authentication_disabled]
    means: hardening
    safe: on
    example: {from: true, to: false}
  - attribute: [shared_access_key_enabled, local_auth_enabled, local_authentication_enabled]
    means: hardening
    safe: off
    example: {from: false, to: true}
  - attribute: [zone_redundant, automatic_failover_enabled]
    means: redundancy
    safe: on
    example: {from: true, to: false}
  - attribute: high_availability.mode
    means: redundancy
    safe: on
    example: {from: ZoneRedundant, to: null}
  - attribute: [.instances, node_count, worker_count]
    means: headcount
    safe: higher
    example: {from: 4, to: 3}
  - attribute: [min_count, max_count, min_replicas, max_replicas, .capacity, sku.capacity, .throughput, capacity.minimum,
                capacity.maximum]
    means: capacity
    safe: higher
    example: {from: 4, to: 3}
  - attribute: [container.image, docker_image_name]
    means: release
    example: {from: blue, to: green}
  - attribute: [traffic_weight.percentage, failover_priority]
    means: destination
    example: {from: 100, to: 0}
  - type: azurerm_*_server
    attribute: .version
    means: engine-version
    example: {from: "15", to: "16"}
  - attribute: [.redis_version, .mongo_server_version]
    means: engine-version
    example: {from: "15", to: "16"}
  - attribute: [disk_size_gb, storage_mb, storage.size_gb, .partition_count]
    means: storage-size
    safe: higher
    example: {from: 100, to: 20}
  - attribute: [backup_retention_days, soft_delete_retention_days, message_retention, delete_retention_policy.days,
                container_delete_retention_policy.days, retention_policy.days, retention_daily.count, retention_policy_in_days,
                total_retention_in_days]
    means: retention
    safe: higher
    example: {from: 30, to: 7}
  - attribute: [public_network_access_enabled, allow_nested_items_to_be_public, ingress.external_enabled]
    means: endpoint
    safe: off
    example: {from: false, to: true}
  - attribute: public_network_access
    means: endpoint
    safe: off
    example: {from: Disabled, to: Enabled}
  - attribute: private_cluster_enabled
    means: endpoint
    safe: on
    example: {from: true, to: false}
  - attribute: [authorized_ip_ranges, ip_range_filter]
    means: fence
    safe: narrower
    example: {from: ["203.0.113.0/24"], to: []}
  - attribute: [ip_restriction.ip_address, ip_security_restriction.ip_address_range]
    means: fence
    safe: narrower
    example: {from: "203.0.113.0/24", to: null}
  - attribute: end_ip_address
    means: exposure
    unsafe: 255.255.255.255
    example: {from: 203.0.113.9, to: 255.255.255.255}
  - attribute: default_action
    means: exposure
    unsafe: allow
    usual: true
    example: {from: Deny, to: Allow}
