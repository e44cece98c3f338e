types:
  # A new one of these does nothing until another resource refers to it.
  - type: [azurerm_app_service_plan, azurerm_lb_probe, azurerm_cdn_frontdoor_rule_set, azurerm_private_dns_resolver,
           azurerm_private_dns_resolver_dns_forwarding_ruleset, azurerm_automanage_configuration, azurerm_network_manager]
    traits: [starts-unused]

settings:
  - attribute: [https_traffic_only_enabled, ssl_enforcement_enabled, transparent_data_encryption_enabled]
    means: encryption
    unsafe: "false"
    example: {from: true, to: false}
  - attribute: [infrastructure_encryption_enabled, encryption_at_host_enabled, require_https, host_encryption_enabled,
                encryption_in_transit_enabled]
    means: encryption
    safe: on
    example: {from: true, to: false}
  - attribute: [minimum_tls_version, min_tls_version, minimal_tls_version, scm_minimum_tls_version, ssl_minimal_tls_version_enforced,
                min_protocol_version, tls.minimum_version, tls_min_version]
    means: hardening
    order:
      - ["1.3", TLS1_3, TLSv1_3, TLS13]
      - ["1.2", TLS1_2, TLSv1_2, TLS12]
      - ["1.1", TLS1_1, TLSv1_1, TLS11]
      - ["1.0", TLS1_0, TLSv1_0, TLS10, Tls]
      - [Disabled, None, TLSEnforcementDisabled]
    example: {from: TLS1_2, to: TLS1_0}
  # Without a key of the customer's, Azure still encrypts with its own.
  - attribute: [customer_managed_key.key_vault_key_id, customer_managed_key.managed_hsm_key_id, .key_vault_key_id, .managed_hsm_key_id,
                encryption.key_vault_key_id, encryption.key_id, encryption.key_vault_key_identifier, disk_encryption_set_id,
                transparent_data_encryption_key_vault_key_id, key_management_service.key_vault_key_id, managed_disk_cmk_key_vault_key_id,
                managed_services_cmk_key_vault_key_id]
    means: hardening
    safe: more
    example: {from: "https://shop.vault.azure.net/keys/data", to: null}
  - attribute: [customer_managed_key_enabled, customer_managed_key_enforcement_enabled, cmk_for_query_forced,
                managed_disk_cmk_rotation_to_latest_version_enabled, transparent_data_encryption_key_automatic_rotation_enabled]
    means: hardening
    safe: on
    example: {from: true, to: false}
  - attribute: [disable_password_authentication, azuread_authentication_only, azuread_authentication_only_enabled]
    means: authentication
    safe: on
    example: {from: true, to: false}
  - attribute: [secure_boot_enabled, vtpm_enabled, azure_policy_enabled, local_authentication_disabled, managed_virtual_network_enabled,
                high_business_impact, high_business_impact_enabled]
    means: hardening
    safe: on
    example: {from: true, to: false}
  - attribute: [shared_access_key_enabled, local_auth_enabled, local_authentication_enabled, access_keys_authentication_enabled,
                api_key_enabled, default_outbound_access_enabled]
    means: hardening
    safe: off
    example: {from: false, to: true}
  - attribute: soft_delete_enabled
    means: versioning
    safe: on
    example: {from: true, to: false}
  - attribute: geo_redundant_backup_enabled
    means: backups
    safe: on
    example: {from: true, to: false}
  - attribute: [zone_redundant, automatic_failover_enabled, availability_zones_enabled, multiple_availability_zones, zone_resilient]
    means: redundancy
    safe: on
    example: {from: true, to: false}
  - attribute: [.zones, default_node_pool.zones]
    means: redundancy
    safe: more
    example: {from: ["1", "2", "3"], to: ["1"]}
  - attribute: [.instances, node_count, worker_count]
    means: headcount
    safe: higher
    example: {from: 4, to: 2}
  - attribute: [min_count, max_count, min_replicas, max_replicas, .capacity, sku.capacity, .throughput, capacity.minimum,
                capacity.maximum, capacity.default, .scale_units, .vcores, .streaming_units]
    means: capacity
    safe: higher
    example: {from: 4, to: 2}
  - attribute: [container.image, docker_image_name]
    means: release
    example: {from: "shop:1.4", to: "shop:1.5"}
  - attribute: [traffic_weight.percentage, failover_priority]
    means: destination
    example: {from: 100, to: 0}
  - attribute: [disk_size_gb, storage_mb, storage.size_gb, .storage_size_in_gb, .partition_count]
    means: storage-size
    safe: higher
    example: {from: 128, to: 32}
  - attribute: [backup_retention_days, soft_delete_retention_days, message_retention, retention_policy_in_days, total_retention_in_days]
    means: retention
    safe: higher
    example: {from: 30, to: 7}
  - attribute: [public_network_access_enabled, public_network_enabled, ingress.external_enabled, public_data_endpoint_enabled,
                secure_ldap.external_access_enabled, external_ingress_gateway_enabled]
    means: endpoint
    safe: off
    example: {from: false, to: true}
  - attribute: [public_network_access, key_vault_network_access]
    means: endpoint
    order: [[Disabled, Private], [SecuredByPerimeter], [Enabled, Public]]
    example: {from: Disabled, to: Enabled}
  - attribute: [authorized_ip_ranges, ip_range_filter]
    means: fence
    safe: narrower
    example: {from: [203.0.113.0/24], to: []}
  # These are exceptions to a default action, so an empty list admits nobody.
  - attribute: [ip_rules, ip_rule.ip_range, ip_rule.ip_mask, virtual_network_subnet_ids, virtual_network_rule.id,
                virtual_network_rule.subnet_id, virtual_network_rules.subnet_id, network_rules.subnet_id,
                private_link_access.endpoint_resource_id, network_acl_bypass_ids]
    means: allow-list
    safe: fewer
    example: {from: [203.0.113.7], to: [203.0.113.7, 198.51.100.0/24]}
  - attribute: [network_rules.bypass, network_acls.bypass, .bypass, network_rule_bypass_option]
    means: allow-list
    safe: off
    example: {from: None, to: AzureServices}
  - attribute: [trusted_service_access_enabled, trusted_services_allowed, network_acl_bypass_for_azure_services, support_credentials]
    means: allow-list
    safe: off
    example: {from: false, to: true}
  - attribute: end_ip_address
    means: exposure
    unsafe: "255.255.255.255"
    example: {from: 203.0.113.9, to: 255.255.255.255}
  - attribute: default_action
    means: exposure
    unsafe: allow
    usual: true
    example: {from: Deny, to: Allow}
  # Without the block, every network is admitted.
  - type: [azurerm_storage_account, azurerm_cognitive_account, azurerm_ai_services]
    attribute: [network_rules.default_action, network_acls.default_action]
    means: exposure
    unsafe: [allow, ""]
    usual: true
    example: {from: Deny, to: null}
  - attribute: [.listen, .send, .registry_read, .registry_write, .service_connect, .device_connect, .enrollment_read, .enrollment_write,
                .registration_read, .registration_write, .service_config]
    means: privilege
    safe: off
    example: {from: false, to: true}
  - attribute: .manage
    means: administration
    safe: off
    usual: true
    example: {from: false, to: true}
  - attribute: exposed_headers
    means: tuning
    example: {from: [ETag], to: [ETag, Content-Length]}
  - attribute: .license_type
    means: tuning
    example: {from: LicenseIncluded, to: BasePrice}
  # These end like texts for people, and are host names, keys or filters.
  - attribute: [domain_name_label, dns_name_label, internal_dns_name_label, leaf_domain_label, linked_database_group_nickname,
                cluster_purpose, .label, traffic_weight.label, label_include_filter.label, resource_health.reason, domain_sid,
                storage_sid]
    means: unknown
    example: {from: shop, to: store}
  # These are no capacities, and a higher one is not safer.
  - attribute: [max_batch_instance_percent, max_unhealthy_instance_percent, max_unhealthy_upgraded_instance_percent,
                max_unhealthy_applications_percent, max_unhealthy_nodes_percent, minimum_servers, minimum_child_endpoints,
                minimum_required_child_endpoints_ipv4, minimum_required_child_endpoints_ipv6, max_shares, max_dop, logical_sector_size]
    means: unknown
    example: {from: 20, to: 100}
  - attribute: [ignore_missing_vnet_service_endpoint, ignore_missing_virtual_network_service_endpoint, skip_service_principal_aad_check,
                skip_metric_validation, skip_query_validation, storage_account_access_key_is_secondary]
    means: tuning
    example: {from: false, to: true}
  - attribute: [ignore_case, ignore_errors, ignore_empty_blobs, skip_first_record, read_only, read_only_enabled, mandatory,
                force_restart_enabled]
    means: unknown
    example: {from: false, to: true}
  - type: azurerm_*_template_deployment
    attribute: deployment_mode
    means: deletion-guard
    unsafe: complete
    example: {from: Incremental, to: Complete}
  - type: [azurerm_private_endpoint, azurerm_cost_anomaly_alert, azurerm_search_shared_private_link_service,
           azurerm_policy_set_definition]
    attribute: [request_message, .message, policy_definition_group.category]
    means: cosmetic
    example: {from: Please approve, to: For the shop}
  - type: [azurerm_api_management_diagnostic, azurerm_api_management_api_diagnostic]
    attribute: .operation_name_format
    means: tuning
    example: {from: Name, to: Url}
  - type: [azurerm_api_management_diagnostic, azurerm_api_management_api_diagnostic]
    attribute: .verbosity
    means: logging
    order: [[verbose, information], [error]]
    example: {from: information, to: error}
  - type: [azurerm_*_policy_remediation, azurerm_machine_learning_compute_cluster, azurerm_netapp_volume,
           azurerm_storage_sync_server_endpoint, azurerm_cdn_frontdoor_firewall_policy, azurerm_monitor_smart_detector_alert_rule,
           azurerm_monitor_scheduled_query_rules_alert, azurerm_mssql_virtual_machine]
    ends: [parallel deployments, idle duration, coolness period in days, older than days, free space percent,
           cookie expiration in minutes, throttling, throttling duration, time window, backup start hour]
    means: tuning
    example: {at: azurerm_netapp_volume.cool_access.coolness_period_in_days, from: 30, to: 45}
  - type: [azurerm_arc_kubernetes_provisioned_cluster, azurerm_key_vault_managed_hardware_security_module]
    attribute: [admin_group_object_ids, .admin_object_ids]
    means: administration
    safe: fewer
    usual: true
    example: {from: [ops], to: [ops, staff]}
  - type: azurerm_storage_object_replication
    attribute: .destination_storage_account_id
    means: recipient
    example: {from: /storageAccounts/backup, to: /storageAccounts/other}
  - type: [azurerm_cosmosdb_postgresql_cluster, azurerm_app_service_environment_v3, azurerm_firewall]
    attribute: [.coordinator_vcore_count, .dedicated_host_count, public_ip_count]
    means: capacity
    safe: higher
    example: {from: 4, to: 2}
