types:
  - type: [google_compute_network, google_compute_subnetwork, google_compute_router, google_compute_router_nat,
           google_compute_interconnect, google_compute_interconnect_group, google_compute_interconnect_attachment_group,
           google_compute_wire_group, google_compute_public_advertised_prefix, google_compute_public_delegated_prefix,
           google_compute_shared_vpc_host_project, google_vpc_access_connector]
    class: traffic
  - type: [google_compute_vpn_tunnel, google_compute_router_peer, google_compute_router_route_policy,
           google_compute_interconnect_attachment, google_compute_packet_mirroring, google_compute_service_attachment,
           google_compute_network_attachment, google_compute_shared_vpc_service_project, google_compute_network_peering,
           google_compute_network_peering_routes_config, google_network_connectivity_spoke, google_service_networking_peered_dns_domain]
    class: traffic
    traits: [joins]
  - type: [google_compute_global_address, google_compute_address]
    class: traffic
    traits: [public-address]
  - type: [google_compute_firewall, google_compute_firewall_policy, google_compute_firewall_policy_rule,
           google_compute_firewall_policy_with_rules, google_compute_firewall_policy_association, google_compute_network_firewall_policy,
           google_compute_network_firewall_policy_rule, google_compute_network_firewall_policy_with_rules,
           google_compute_network_firewall_policy_association, google_compute_region_network_firewall_policy,
           google_compute_region_network_firewall_policy_rule, google_compute_region_network_firewall_policy_with_rules,
           google_compute_region_network_firewall_policy_association, google_compute_region_security_policy,
           google_compute_region_security_policy_rule, google_compute_security_policy, google_compute_security_policy_rule]
    class: traffic
    traits: [firewall]
  - type: google_compute_route
    class: traffic
    traits: [route-table]
  - type: [google_cloud_ids_endpoint, google_network_security_firewall_endpoint, google_network_security_firewall_endpoint_association,
           google_network_security_security_profile, google_network_security_security_profile_group,
           google_network_security_tls_inspection_policy]
    class: guard
    guards: detection
  - type: [google_network_security_intercept_*, google_network_security_mirroring_*, google_network_services_*]
    class: traffic
    traits: [joins]
  - type: google_network_management_connectivity_test
    class: config

settings:
  - type: google_compute_subnetwork
    attribute: log_config.aggregation_interval
    means: logging
    safe: on
    example: {from: INTERVAL_5_SEC, to: null}
  - type: google_compute_subnetwork
    attribute: flow_sampling
    means: logging
    safe: on
    example: {from: 0.5, to: null}
  - type: google_compute_subnetwork
    attribute: flow_sampling
    means: logging
    safe: higher
    example: {from: 0.5, to: 0.1}
  - type: google_compute_subnetwork
    attribute: log_config.aggregation_interval
    means: tuning
    example: {from: INTERVAL_5_SEC, to: INTERVAL_1_MIN}
  - type: [google_compute_subnetwork, google_compute_firewall]
    attribute: log_config.metadata
    means: logging
    safe: on
    example: {from: INCLUDE_ALL_METADATA, to: null}
  - type: [google_compute_subnetwork, google_compute_firewall]
    attribute: log_config.metadata
    means: logging
    order: [[INCLUDE_ALL_METADATA], [CUSTOM_METADATA], [EXCLUDE_ALL_METADATA]]
    example: {from: INCLUDE_ALL_METADATA, to: EXCLUDE_ALL_METADATA}
  # Without it, machines that have no public address no longer reach Google's APIs.
  - type: google_compute_subnetwork
    attribute: private_ip_google_access
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: google_compute_subnetwork
    attribute: send_secondary_ip_range_if_empty
    means: unknown
    example: {from: false, to: true}
  - type: [google_compute_network_peering*, google_vmwareengine_network_peering]
    attribute: [export_custom_routes, import_custom_routes]
    means: allow-list
    safe: off
    example: {from: false, to: true}
  - type: google_compute_router_nat
    attribute: log_config.filter
    means: logging
    order: [[ALL], [ERRORS_ONLY, TRANSLATIONS_ONLY]]
    example: {from: ALL, to: ERRORS_ONLY}
  - type: google_compute_router_nat
    attribute: source_subnetwork_ip_ranges_to_nat
    means: allow-list
    order: [[LIST_OF_SUBNETWORKS], [ALL_SUBNETWORKS_ALL_PRIMARY_IP_RANGES], [ALL_SUBNETWORKS_ALL_IP_RANGES]]
    example: {from: LIST_OF_SUBNETWORKS, to: ALL_SUBNETWORKS_ALL_IP_RANGES}
  - type: google_compute_router_nat
    attribute: .type
    means: unknown
    example: {from: PRIVATE, to: PUBLIC}
  - type: google_compute_router_peer
    attribute: [advertised_route_priority, peer_ip_address]
    means: destination
    example: {from: 100, to: 200}
  - type: [google_compute_interconnect, google_compute_interconnect_attachment]
    attribute: admin_enabled
    means: running
    safe: on
    example: {from: true, to: false}
  - type: [google_compute_interconnect, google_compute_interconnect_attachment]
    attribute: [macsec_enabled, .encryption]
    means: encryption
    safe: on
    example: {from: true, to: false}
  - type: [google_compute_service_attachment, google_compute_network_attachment]
    attribute: connection_preference
    means: allow-list
    order: [[ACCEPT_MANUAL], [ACCEPT_AUTOMATIC]]
    example: {from: ACCEPT_MANUAL, to: ACCEPT_AUTOMATIC}
  - type: google_compute_service_attachment
    attribute: [consumer_accept_lists.project_id_or_num, consumer_accept_lists.network_url]
    means: allow-list
    safe: fewer
    example: {from: null, to: partner-prod}
  - type: google_compute_service_attachment
    attribute: consumer_reject_lists
    means: block-list
    safe: more
    example: {from: [partner-prod], to: []}
  - type: google_compute_packet_mirroring
    attribute: collector_ilb.url
    means: recipient
    example: {from: ids-a, to: ids-b}
  - type: [google_compute_*firewall_policy*, google_network_security_gateway_security_policy_rule]
    attribute: [tls_inspect, tls_inspection_enabled]
    means: detection
    safe: on
    example: {from: true, to: false}
  - type: google_compute_*security_policy*
    attribute: layer_7_ddos_defense_config.enable
    means: detection
    safe: on
    example: {from: true, to: false}
  - type: google_compute_*security_policy*
    attribute: ddos_protection
    means: detection
    order: [[ADVANCED], [ADVANCED_PREVIEW, STANDARD]]
    example: {from: ADVANCED, to: ADVANCED_PREVIEW}
  - type: google_compute_*security_policy*
    attribute: json_parsing
    means: detection
    safe: on
    example: {from: STANDARD, to: DISABLED}
  - type: google_compute_*security_policy*
    attribute: [rate_limit_threshold.count, ban_threshold.count]
    means: restriction
    safe: lower
    example: {from: 100, to: 10000}
  - type: google_compute_*security_policy*
    attribute: [rate_limit_threshold.interval_sec, ban_threshold.interval_sec, ban_duration_sec]
    means: restriction
    safe: higher
    example: {from: 600, to: 60}
  - type: google_compute_*security_policy*
    attribute: preconfigured_waf_config.exclusion.target_rule_set
    means: detection
    safe: fewer
    example: {from: null, to: sqli-v33-stable}
  - type: google_compute_*security_policy*
    attribute: advanced_options_config.log_level
    means: tuning
    example: {from: NORMAL, to: VERBOSE}
  - type: google_compute_organization_security_policy_rule
    attribute: preview
    means: detection
    safe: off
    example: {from: false, to: true}
  - type: google_cloud_ids_endpoint
    attribute: severity
    means: detection
    order: [[INFORMATIONAL], [LOW], [MEDIUM], [HIGH], [CRITICAL]]
    example: {from: INFORMATIONAL, to: CRITICAL}
  - type: google_network_security_security_profile
    attribute: [threat_overrides.action, severity_overrides.action, antivirus_overrides.action, filtering_action]
    means: detection
    order: [[DENY], [DEFAULT_ACTION], [ALERT], [ALLOW]]
    example: {from: DENY, to: ALLOW}
  - type: google_network_security_server_tls_policy
    attribute: allow_open
    means: encryption
    safe: off
    example: {from: false, to: true}
  - type: google_network_security_server_tls_policy
    attribute: client_validation_mode
    means: authentication
    order: [[REJECT_INVALID], [ALLOW_INVALID_OR_MISSING_CLIENT_CERT]]
    example: {from: REJECT_INVALID, to: ALLOW_INVALID_OR_MISSING_CLIENT_CERT}
  - type: google_network_management_connectivity_test
    attribute: [bypass_firewall_checks, round_trip]
    means: tuning
    example: {from: false, to: true}
  - type: google_compute_router_nat
    attribute: .enable_dynamic_port_allocation
    means: tuning
    example: {from: false, to: true}
