types:
  - type: azurerm_container_registry
    class: data
  - type: azurerm_kubernetes_cluster_node_pool
    class: traffic
    traits: [node]
  - type: azurerm_kubernetes_cluster
    class: traffic
    traits: [node, container]
  - type: [azurerm_container_app, azurerm_container_app_job, azurerm_container_group, azurerm_container_app_environment,
           azurerm_container_connected_registry, azurerm_kubernetes_fleet_manager, azurerm_arc_kubernetes_cluster]
    class: traffic
  - type: [azurerm_*kubernetes_cluster_extension, azurerm_*kubernetes_flux_configuration, azurerm_kubernetes_fleet_member,
           azurerm_container_app_environment_dapr_component, azurerm_container_app_environment_storage]
    class: traffic
    traits: [joins]
  - type: azurerm_container_registry_scope_map
    class: access
  - type: [azurerm_container_registry_cache_rule, azurerm_container_registry_task]
    class: config
    traits: [joins]
  - type: azurerm_kubernetes_fleet_update_*
    class: config
  - type: azurerm_container_registry_task_schedule_run_now
    class: config
    traits: [job]
  - type: azurerm_kubernetes_cluster_deployment_safeguard
    class: guard
    guards: restriction

settings:
  - type: azurerm_container_app
    attribute: allow_insecure_connections
    means: encryption
    safe: off
    example: {from: false, to: true}
  - type: azurerm_container_app
    attribute: revision_suffix
    means: release
    example: {from: v14, to: v15}
  - type: [azurerm_container_app, azurerm_container_app_job]
    attribute: [max_inactive_revisions, concurrent_requests, queue_length, initial_delay, failure_count_threshold,
                success_count_threshold, replica_retry_limit]
    means: tuning
    example: {from: 10, to: 20}
  - type: azurerm_container_app_environment
    attribute: [logs_destination, log_analytics_workspace_id]
    means: logging
    safe: more
    example: {from: log-analytics, to: null}
  - type: azurerm_container_group
    attribute: ip_address_type
    means: endpoint
    order: [[Private, None], [Public]]
    example: {from: Private, to: Public}
  - type: azurerm_container_group
    attribute: privilege_enabled
    means: boundary
    safe: off
    example: {from: false, to: true}
  - type: azurerm_kubernetes_cluster
    attribute: role_based_access_control_enabled
    means: authentication
    unsafe: "false"
    example: {from: true, to: false}
  - type: azurerm_kubernetes_cluster
    attribute: [local_account_disabled, azure_rbac_enabled]
    means: authentication
    safe: on
    example: {from: true, to: false}
  - type: azurerm_kubernetes_cluster
    attribute: admin_group_object_ids
    means: administration
    safe: fewer
    usual: true
    example: {from: [5f1c0d2e], to: [5f1c0d2e, 9b7a41c3]}
  - type: azurerm_kubernetes_cluster
    attribute: private_cluster_enabled
    means: endpoint
    safe: on
    example: {from: true, to: false}
  - type: azurerm_kubernetes_cluster
    attribute: [private_cluster_public_fqdn_enabled, run_command_enabled, http_application_routing_enabled]
    means: hardening
    safe: off
    example: {from: false, to: true}
  - type: azurerm_kubernetes_cluster
    attribute: [image_cleaner_enabled, oidc_issuer_enabled, workload_identity_enabled]
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: azurerm_kubernetes_cluster
    attribute: [automatic_upgrade_channel, node_os_upgrade_channel]
    means: hardening
    safe: on
    example: {from: stable, to: null}
  - type: azurerm_kubernetes_cluster
    attribute: network_profile.network_policy
    means: restriction
    safe: on
    example: {from: calico, to: null}
  - type: azurerm_kubernetes_cluster
    attribute: microsoft_defender.log_analytics_workspace_id
    means: detection
    safe: more
    example: {from: /workspaces/security, to: null}
  - type: azurerm_kubernetes_cluster
    attribute: oms_agent.log_analytics_workspace_id
    means: logging
    safe: more
    example: {from: /workspaces/logs, to: null}
  - type: azurerm_kubernetes_cluster
    attribute: sku_tier
    means: redundancy
    order: [[Premium, Standard], [Free]]
    example: {from: Premium, to: Free}
  - type: azurerm_kubernetes_cluster
    attribute: [blob_driver_enabled, disk_driver_enabled, file_driver_enabled, snapshot_controller_enabled, keda_enabled,
                vertical_pod_autoscaler_enabled]
    means: running
    safe: on
    example: {from: true, to: false}
  - type: azurerm_kubernetes_cluster
    attribute: [auto_scaler_profile.*, image_cleaner_interval_hours, annotations_allowed, labels_allowed]
    means: tuning
    example: {from: 10m, to: 20m}
  - type: azurerm_kubernetes_cluster
    attribute: cost_analysis_enabled
    means: tuning
    example: {from: false, to: true}
  - type: azurerm_kubernetes_cluster
    attribute: [internal_ingress_gateway_enabled, only_critical_addons_enabled, force_upgrade_enabled, msi_auth_for_monitoring_enabled]
    means: unknown
    example: {from: false, to: true}
  - type: [azurerm_kubernetes_cluster, azurerm_kubernetes_cluster_node_pool]
    attribute: [kubernetes_version, orchestrator_version]
    means: cluster-version
    example: {from: "1.30", to: "1.31"}
  - type: [azurerm_kubernetes_cluster, azurerm_kubernetes_cluster_node_pool]
    attribute: [vm_size, os_sku, os_disk_type, os_disk_size_gb, max_pods]
    means: machine-size
    example: {from: Standard_D4s_v5, to: Standard_D8s_v5}
  - type: [azurerm_kubernetes_cluster, azurerm_kubernetes_cluster_node_pool]
    attribute: [max_surge, drain_timeout_in_minutes, node_soak_duration_in_minutes, temporary_name_for_rotation]
    means: tuning
    example: {from: 10%, to: 33%}
  - type: [azurerm_kubernetes_cluster, azurerm_kubernetes_cluster_node_pool]
    attribute: allowed_unsafe_sysctls
    means: hardening
    safe: fewer
    example: {from: [], to: [net.core.somaxconn]}
  - type: azurerm_container_registry
    attribute: [admin_enabled, anonymous_pull_enabled]
    means: authentication
    safe: off
    example: {from: false, to: true}
  - type: azurerm_container_registry
    attribute: [trust_policy_enabled, quarantine_policy_enabled]
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: azurerm_container_registry
    attribute: export_policy_enabled
    means: restriction
    safe: off
    example: {from: false, to: true}
  - type: azurerm_container_registry
    attribute: georeplications.location
    means: redundancy
    safe: more
    example: {from: northeurope, to: null}
  - type: azurerm_container_registry
    attribute: retention_policy_in_days
    means: version-expiry
    example: {from: 30, to: 7}
  - type: [azurerm_container_registry, azurerm_servicebus_namespace, azurerm_eventhub_namespace]
    attribute: .sku
    means: capacity
    order: [[Premium], [Standard], [Basic]]
    example: {from: Premium, to: Basic}
  - type: azurerm_container_registry_scope_map
    attribute: actions
    means: privilege
    safe: fewer
    example: {from: [repositories/shop/content/read], to: [repositories/shop/content/read, repositories/shop/content/write]}
  - type: azurerm_container_registry_token
    attribute: .enabled
    means: credential
    safe: off
    example: {from: false, to: true}
  - type: azurerm_container_registry_webhook
    attribute: service_uri
    means: recipient
    example: {from: "https://ci.example.com/hook", to: "https://ci.example.org/hook"}
  - type: [azurerm_kubernetes_cluster, azurerm_container_registry]
    attribute: [default_node_pool.tags.*, georeplications.tags.*]
    means: cosmetic
    example: {from: web, to: shop}
  - type: [azurerm_kubernetes_cluster, azurerm_kubernetes_cluster_node_pool, azurerm_container_app_job]
    attribute: [.scale_down_mode, default_node_pool.scale_down_mode, undrainable_node_behavior, parallelism]
    means: tuning
    example: {from: Delete, to: Deallocate}
  - type: [azurerm_container_group, azurerm_container_app, azurerm_container_app_job, azurerm_application_gateway]
    ends: [unhealthy threshold, failure threshold, failure count threshold]
    means: tuning
    example: {at: azurerm_application_gateway.probe.unhealthy_threshold, from: 3, to: 5}
