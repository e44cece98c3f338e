types:
  - type: [google_compute_region_disk, google_compute_disk, google_compute_snapshot]
    class: data
  - type: [google_compute_instance, google_compute_region_instance_group_manager, google_compute_instance_group_manager,
           google_compute_global_forwarding_rule, google_compute_forwarding_rule, google_compute_region_backend_service,
           google_compute_backend_service, google_compute_network, google_compute_subnetwork, google_compute_router,
           google_compute_router_nat, google_compute_vpn_tunnel]
    class: traffic
  - type: [google_compute_global_address, google_compute_address]
    class: traffic
    traits: [public-address]
  - type: [google_compute_region_network_firewall*, google_compute_network_firewall*, google_compute_firewall*,
           google_compute_region_security_policy_rule, google_compute_region_security_policy, google_compute_security_policy_rule,
           google_compute_security_policy]
    class: traffic
    traits: [firewall]
  - type: google_compute_route
    class: traffic
    traits: [route-table]
  - type: google_compute_disk_resource_policy_attachment
    class: guard
    guards: backups

settings:
  - type: google_compute_*backend_service
    attribute: security_policy
    means: detection
    safe: on
    example: {from: edge, to: null}
  - type: google_compute_security_policy
    attribute: layer_7_ddos_defense_config.enable
    means: detection
    safe: on
    example: {from: true, to: false}
  - type: google_compute_*backend_service
    attribute: iap.enabled
    means: authentication
    safe: on
    example: {from: true, to: false}
  - type: google_compute_*
    attribute: [default_service, path_rule.service]
    means: destination
    example: {from: blue, to: green}
  - type: google_compute_*
    attribute: [capacity_scaler, weighted_backend_services.weight]
    means: destination
    example: {from: 100, to: 0}
  - type: google_compute_*forwarding_rule
    attribute: [.target, .backend_service]
    means: destination
    example: {from: blue, to: green}
  - type: google_compute_instance
    attribute: desired_status
    means: running
    safe: on
    example: {from: RUNNING, to: TERMINATED}
  - type: google_compute_*disk
    attribute: .size
    means: storage-size
    safe: higher
    example: {from: 100, to: 20}
  - type: google_compute_instance
    attribute: .machine_type
    means: machine-size
    example: {from: e2-small, to: e2-medium}
  - type: [google_compute_instance, google_compute_*instance_template, google_compute_route]
    attribute: .tags
    means: unknown
    example: {from: [web], to: [web, ssh]}
