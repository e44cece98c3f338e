types:
  - type: google_container_cluster
    class: traffic
    traits: [node, container]
  - type: google_container_node_pool
    class: traffic
    traits: [node]
  - type: [google_gke_hub_membership, google_gke_hub_feature_membership]
    class: traffic
    traits: [joins]
  - type: [google_gke_hub_fleet, google_gke_hub_scope]
    class: access

settings:
  - type: google_container_cluster
    attribute: logging_service
    means: audit
    safe: on
    example: {from: logging.googleapis.com/kubernetes, to: none}
  - type: google_container_cluster
    attribute: logging_config.enable_components
    means: audit
    safe: on
    example: {from: [APISERVER], to: []}
  - type: google_container_cluster
    attribute: monitoring_service
    means: logging
    safe: on
    example: {from: monitoring.googleapis.com/kubernetes, to: none}
  - type: google_container_cluster
    attribute: monitoring_config.enable_components
    means: logging
    safe: more
    example: {from: [SYSTEM_COMPONENTS], to: []}
  - type: google_container_cluster
    attribute: [managed_prometheus.enabled, enable_intranode_visibility]
    means: logging
    safe: on
    example: {from: true, to: false}
  - type: google_container_cluster
    attribute: notification_config.pubsub.enabled
    means: alerting
    safe: on
    example: {from: true, to: false}
  - type: google_container_cluster
    attribute: [enable_legacy_abac, issue_client_certificate]
    means: authentication
    safe: off
    example: {from: false, to: true}
  - type: google_container_cluster
    attribute: anonymous_authentication_config.mode
    means: authentication
    order: [[LIMITED], [ENABLED]]
    example: {from: LIMITED, to: ENABLED}
  - type: google_container_cluster
    attribute: [enable_insecure_binding_system_authenticated, enable_insecure_binding_system_unauthenticated,
                service_external_ips_config.enabled, allow_net_admin, enable_kubernetes_alpha]
    means: hardening
    safe: off
    example: {from: false, to: true}
  - type: google_container_cluster
    attribute: [enable_shielded_nodes, network_policy.enabled, binary_authorization.enabled, no_system_mutation, no_system_impersonation,
                no_unsafe_webhooks]
    means: hardening
    safe: on
    example: {from: true, to: false}
  # Either way, these make every node anew.
  - type: google_container_cluster
    attribute: [enable_shielded_nodes, network_policy.enabled, enable_intranode_visibility]
    means: machine-size
    example: {from: false, to: true}
  - type: google_container_cluster
    attribute: workload_pool
    means: boundary
    safe: on
    example: {from: acme.svc.id.goog, to: null}
  - type: google_container_cluster
    attribute: release_channel.channel
    means: hardening
    safe: on
    example: {from: REGULAR, to: UNSPECIFIED}
  - type: [google_container_*cluster, google_gke_hub_fleet]
    attribute: [binary_authorization.evaluation_mode, binary_authorization_config.evaluation_mode]
    means: hardening
    safe: on
    example: {from: PROJECT_SINGLETON_POLICY_ENFORCE, to: DISABLED}
  - type: [google_container_*cluster, google_gke_hub_fleet]
    attribute: security_posture_config.mode
    means: hardening
    order: [[ENTERPRISE], [BASIC], [DISABLED]]
    example: {from: ENTERPRISE, to: DISABLED}
  - type: [google_container_*cluster, google_gke_hub_fleet]
    attribute: vulnerability_mode
    means: hardening
    order: [[VULNERABILITY_ENTERPRISE], [VULNERABILITY_BASIC], [VULNERABILITY_DISABLED]]
    example: {from: VULNERABILITY_ENTERPRISE, to: VULNERABILITY_DISABLED}
  - type: google_container_cluster
    attribute: database_encryption.state
    means: encryption
    order: [[ALL_OBJECTS_ENCRYPTION_ENABLED], [ENCRYPTED], [DECRYPTED]]
    example: {from: ALL_OBJECTS_ENCRYPTION_ENABLED, to: DECRYPTED}
  - type: google_container_cluster
    attribute: in_transit_encryption_config
    means: encryption
    order: [[IN_TRANSIT_ENCRYPTION_INTER_NODE_TRANSPARENT], [IN_TRANSIT_ENCRYPTION_DISABLED]]
    example: {from: IN_TRANSIT_ENCRYPTION_INTER_NODE_TRANSPARENT, to: IN_TRANSIT_ENCRYPTION_DISABLED}
  - type: [google_container_cluster, google_composer_environment]
    attribute: master_authorized_networks_config.cidr_blocks.cidr_block
    means: fence
    safe: narrower
    example: {from: 203.0.113.0/24, to: null}
  # The first admits every address in Google Cloud, whoever rents it.
  - type: google_container_cluster
    attribute: [gcp_public_cidrs_access_enabled, master_global_access_config.enabled]
    means: allow-list
    safe: off
    example: {from: false, to: true}
  - type: google_container_cluster
    attribute: dns_endpoint_config.allow_external_traffic
    means: endpoint
    safe: off
    usual: true
    example: {from: false, to: true}
  - type: google_container_cluster
    attribute: private_endpoint_enforcement_enabled
    means: restriction
    safe: on
    example: {from: true, to: false}
  - type: google_container_cluster
    attribute: disable_l4_lb_firewall_reconciliation
    means: unknown
    example: {from: false, to: true}
  - type: google_container_cluster
    attribute: [cost_management_config.enabled, enable_network_egress_metering, enable_resource_consumption_metering]
    means: tuning
    example: {from: false, to: true}
  - type: google_container_cluster
    attribute: [autoscaling_profile, hpa_profile]
    means: tuning
    example: {from: BALANCED, to: OPTIMIZE_UTILIZATION}
  - type: google_container_*
    attribute: [.min_master_version, .node_version, .version]
    means: cluster-version
    example: {from: "1.30", to: "1.31"}
  - type: [google_container_cluster, google_container_node_pool]
    attribute: workload_metadata_config.mode
    means: boundary
    order: [[GKE_METADATA], [GCE_METADATA, MODE_UNSPECIFIED]]
    example: {from: GKE_METADATA, to: GCE_METADATA}
  - type: [google_container_cluster, google_container_node_pool]
    attribute: writable_cgroups.enabled
    means: hardening
    safe: off
    example: {from: false, to: true}
  - type: [google_container_cluster, google_container_node_pool]
    attribute: sandbox_config.type
    means: boundary
    safe: on
    example: {from: GVISOR, to: null}
  - type: [google_container_cluster, google_container_node_pool]
    attribute: [node_config.machine_type, node_config.disk_size_gb, node_config.disk_type, node_config.image_type]
    means: machine-size
    example: {from: e2-standard-4, to: e2-standard-8}
  - type: [google_container_cluster, google_container_node_pool]
    attribute: node_locations
    means: redundancy
    safe: more
    example: {from: [europe-west1-b, europe-west1-c], to: [europe-west1-b]}
  - type: [google_container_cluster, google_container_node_pool]
    attribute: [max_surge, node_pool_soak_duration, batch_soak_duration, location_policy]
    means: tuning
    example: {from: 1, to: 3}
  - type: [google_container_cluster, google_container_node_pool]
    attribute: [eviction_soft.*, eviction_minimum_reclaim.*, batch_node_count]
    means: unknown
    example: {from: 100Mi, to: 4Gi}
  - type: google_gke_hub_feature*
    attribute: policy_controller.enabled
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: google_gke_hub_feature*
    attribute: stop_syncing
    means: running
    safe: off
    example: {from: false, to: true}
  - type: [google_container_cluster, google_container_node_pool]
    attribute: [image_gc_high_threshold_percent, image_gc_low_threshold_percent, upgrade_settings.strategy, batch_percentage,
                vertical_pod_autoscaling.enabled, auto_monitoring_config.scope]
    means: tuning
    example: {from: 80, to: 85}
  - type: [google_container_cluster, google_container_node_pool]
    attribute: insecure_kubelet_readonly_port_enabled
    means: authentication
    unsafe: "true"
    example: {from: "FALSE", to: "TRUE"}

starts:
  - attribute: workload_metadata_config.mode
    is: gce_metadata
    means: hardening
