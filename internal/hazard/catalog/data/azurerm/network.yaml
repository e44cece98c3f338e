types:
  - type: [azurerm_lb, azurerm_application_gateway, azurerm_firewall, azurerm_virtual_network_gateway, azurerm_virtual_network,
           azurerm_subnet, azurerm_nat_gateway, azurerm_virtual_hub, azurerm_virtual_hub_ip, azurerm_virtual_wan,
           azurerm_application_security_group, azurerm_network_manager_network_group]
    class: traffic
  - type: [azurerm_public_ip, azurerm_public_ip_prefix, azurerm_custom_ip_prefix]
    class: traffic
    traits: [public-address]
  - type: [azurerm_network_security_group, azurerm_network_security_rule, azurerm_firewall_*rule_collection*]
    class: traffic
    traits: [firewall]
  - type: [azurerm_route_table, azurerm_route]
    class: traffic
    traits: [route-table]
  - type: [azurerm_bastion_host, azurerm_lb_rule, azurerm_lb_nat_rule, azurerm_lb_nat_pool, azurerm_lb_outbound_rule,
           azurerm_lb_backend_address_pool_address, azurerm_subnet_route_table_association, azurerm_subnet_nat_gateway_association,
           azurerm_nat_gateway_*_association, azurerm_network_interface_*_pool_association,
           azurerm_network_interface_nat_rule_association, azurerm_*_application_security_group_association, azurerm_private_link_service,
           azurerm_ip_group_cidr, azurerm_*_gateway_nat_rule, azurerm_virtual_hub_routing_intent, azurerm_route_map,
           azurerm_network_manager_deployment, azurerm_network_manager_routing_*, azurerm_network_manager_connectivity_configuration,
           azurerm_network_manager_static_member, azurerm_palo_alto_local_rulestack_*]
    class: traffic
    traits: [joins]
  - type: [azurerm_ip_group, azurerm_palo_alto_local_rulestack, azurerm_vpn_server_configuration]
    class: traffic
  - type: [azurerm_network_manager_admin_rule, azurerm_network_manager_admin_rule_collection,
           azurerm_network_manager_security_admin_configuration, azurerm_subnet_service_endpoint_storage_policy,
           azurerm_network_security_perimeter, azurerm_network_security_perimeter_association, azurerm_network_security_perimeter_profile]
    class: guard
    guards: restriction
  - type: [azurerm_subnet_network_security_group_association, azurerm_network_interface_security_group_association,
           azurerm_network_ddos_protection_plan, azurerm_firewall_policy]
    class: guard
    guards: detection
  - type: azurerm_network_watcher_flow_log
    class: guard
    guards: logging
  - type: azurerm_network_manager_verifier_workspace*
    class: config

settings:
  - type: azurerm_firewall*
    attribute: [threat_intel_mode, threat_intelligence_mode, intrusion_detection.mode, signature_overrides.state]
    means: detection
    order: [[Deny], [Alert], [Off]]
    example: {from: Deny, to: "Off"}
  - type: azurerm_firewall_policy
    attribute: intrusion_detection.mode
    means: detection
    safe: on
    example: {from: Deny, to: null}
  - type: azurerm_firewall_policy
    attribute: [threat_intelligence_allowlist.*, traffic_bypass.name]
    means: detection
    safe: fewer
    example: {from: [203.0.113.7], to: [203.0.113.7, 198.51.100.9]}
  - type: azurerm_firewall_policy*
    attribute: [explicit_proxy.enabled, terminate_tls, sql_redirect_allowed]
    means: unknown
    example: {from: false, to: true}
  - type: azurerm_network_watcher_flow_log
    attribute: [.enabled, traffic_analytics.enabled]
    means: logging
    safe: on
    example: {from: true, to: false}
  - type: azurerm_network_watcher_flow_log
    attribute: [storage_account_id, workspace_resource_id]
    means: recipient
    example: {from: /storageAccounts/logs, to: /storageAccounts/sandbox}
  - type: [azurerm_network_interface, azurerm_lb, azurerm_application_gateway]
    attribute: public_ip_address_id
    means: endpoint
    safe: fewer
    usual: true
    example: {from: null, to: /publicIPAddresses/web}
  - attribute: [network_interface.network_security_group_id, subnet.security_group]
    means: restriction
    safe: more
    example: {from: /networkSecurityGroups/web, to: null}
  - type: azurerm_public_ip
    attribute: ddos_protection_mode
    means: detection
    order: [[Enabled], [VirtualNetworkInherited], [Disabled]]
    example: {from: Enabled, to: Disabled}
  - type: azurerm_virtual_network
    attribute: encryption.enforcement
    means: encryption
    order: [[DropUnencrypted], [AllowUnencrypted]]
    example: {from: DropUnencrypted, to: AllowUnencrypted}
  - type: [azurerm_virtual_network, azurerm_subnet]
    attribute: private_endpoint_network_policies
    means: restriction
    order: [[Enabled], [NetworkSecurityGroupEnabled, RouteTableEnabled], [Disabled]]
    example: {from: Enabled, to: Disabled}
  - type: [azurerm_virtual_network, azurerm_subnet]
    attribute: service_endpoint_policy_ids
    means: restriction
    safe: more
    example: {from: [/serviceEndpointPolicies/own-accounts], to: []}
  - type: azurerm_*virtual_network_peering
    attribute: [allow_forwarded_traffic, allow_gateway_transit, allow_virtual_network_access]
    means: allow-list
    safe: off
    example: {from: false, to: true}
  - attribute: [allow_branch_to_branch_traffic, branch_to_branch_traffic_enabled, remote_vnet_traffic_enabled,
                virtual_wan_traffic_enabled, global_mesh_enabled]
    means: allow-list
    safe: off
    example: {from: false, to: true}
  # This sends traffic for the internet through the hub's firewall.
  - attribute: [internet_security_enabled, enable_internet_security]
    means: restriction
    safe: on
    example: {from: true, to: false}
  - attribute: [private_link_service_network_policies_enabled, private_link_fast_path_enabled, routing_preference_internet_enabled,
                only_ipv6_peering_enabled, allow_endpoint_enabled]
    means: unknown
    example: {from: false, to: true}
  - attribute: [tcp_reset_enabled, enable_tcp_reset]
    means: tuning
    example: {from: false, to: true}
  - type: azurerm_virtual_network_gateway
    attribute: active_active
    means: redundancy
    safe: on
    example: {from: true, to: false}
  - type: azurerm_virtual_network_gateway
    attribute: revoked_certificate.thumbprint
    means: block-list
    safe: more
    example: {from: 912198EEF23DCAC4, to: null}
  - type: azurerm_virtual_network_gateway
    attribute: root_certificate.name
    means: allow-list
    safe: fewer
    example: {from: null, to: contractors}
  - attribute: [ike_encryption, ipsec_encryption]
    means: hardening
    order: [[GCMAES256, AES256], [GCMAES192, AES192], [GCMAES128, AES128], [DES3], [DES], [None]]
    example: {from: GCMAES256, to: None}
  - attribute: [ike_integrity, ipsec_integrity]
    means: hardening
    order: [[GCMAES256, SHA384, SHA256], [SHA1], [MD5]]
    example: {from: GCMAES256, to: MD5}
  - attribute: [dh_group, pfs_group]
    means: hardening
    order: [[ECP384, ECP256, DHGroup24, DHGroup14, DHGroup2048, PFS24, PFS14, PFS2048], [DHGroup2, PFS2], [DHGroup1, PFS1], [None]]
    example: {from: ECP384, to: None}
  - type: azurerm_local_network_gateway
    attribute: [gateway_address, gateway_fqdn]
    means: destination
    example: {from: 203.0.113.7, to: 198.51.100.9}
  - type: azurerm_express_route_port
    attribute: admin_enabled
    means: running
    safe: on
    example: {from: true, to: false}
  - type: azurerm_ip_group
    attribute: cidrs
    means: unknown
    example: {from: [10.0.0.0/24], to: [10.0.0.0/8]}
  - type: azurerm_bastion_host
    attribute: [shareable_link_enabled, tunneling_enabled, ip_connect_enabled, file_copy_enabled, copy_paste_enabled]
    means: hardening
    safe: off
    example: {from: false, to: true}
  - type: azurerm_bastion_host
    attribute: session_recording_enabled
    means: audit
    safe: on
    example: {from: true, to: false}
  - type: azurerm_private_link_service
    attribute: [auto_approval_subscription_ids, visibility_subscription_ids]
    means: allow-list
    safe: fewer
    example: {from: [5f1c0d2e], to: [5f1c0d2e, 9b7a41c3]}
  - type: azurerm_network_security_perimeter_association
    attribute: access_mode
    means: restriction
    order: [[Enforced], [Audit, Learning]]
    example: {from: Enforced, to: Audit}
  - type: [azurerm_lb_rule, azurerm_lb_nat_rule]
    attribute: [backend_address_pool_ids, backend_port]
    means: destination
    example: {from: 8080, to: 9090}
  - type: azurerm_lb_probe
    attribute: number_of_probes
    means: tuning
    example: {from: 2, to: 3}
  - type: azurerm_lb_rule
    attribute: .load_distribution
    means: tuning
    example: {from: Default, to: SourceIP}
  - type: azurerm_network_watcher_flow_log
    attribute: .version
    means: tuning
    example: {from: 1, to: 2}
