types:
  - type: [aws_nat_gateway, aws_internet_gateway, aws_vpc, aws_subnet, aws_vpn_*, aws_ec2_managed_prefix_list,
           aws_ec2_transit_gateway_policy_table, aws_ec2_transit_gateway_multicast_group_*, aws_appmesh_mesh, aws_appmesh_virtual_node,
           aws_vpclattice_resource_configuration]
    class: traffic
  - type: [aws_route, aws_default_route_table, aws_route_table]
    class: traffic
    traits: [route-table]
  - type: [aws_default_security_group, aws_default_network_acl, aws_security_group_rule, aws_security_group, aws_network_acl_rule,
           aws_network_acl, aws_vpc_security_group_ingress_rule, aws_vpc_security_group_egress_rule]
    class: traffic
    traits: [firewall]
  - type: aws_vpc_endpoint*
    traits: [ceiling, shielded]
  - type: aws_vpn_connection
    traits: [shielded]
  - type: aws_flow_log
    class: guard
    guards: logging
  - type: [aws_dx_bgp_peer, aws_dx_lag, aws_dx_gateway_association, aws_ec2_transit_gateway_vpc_attachment,
           aws_ec2_transit_gateway_vpc_attachment_accepter, aws_ec2_transit_gateway_route_table_association,
           aws_ec2_transit_gateway_route_table_propagation, aws_ec2_transit_gateway_policy_table_association,
           aws_ec2_transit_gateway_connect, aws_ec2_transit_gateway_connect_peer, aws_ec2_transit_gateway_prefix_list_reference,
           aws_ec2_managed_prefix_list_entry, aws_ec2_client_vpn_endpoint, aws_ec2_client_vpn_network_association,
           aws_networkmanager_attachment_accepter, aws_networkmanager_attachment_routing_policy_label,
           aws_networkmanager_connect_attachment, aws_networkmanager_connect_peer, aws_networkmanager_prefix_list_association,
           aws_networkmanager_vpc_attachment, aws_network_acl_association, aws_network_interface_sg_attachment,
           aws_vpc_dhcp_options_association, aws_vpc_endpoint_connection_accepter, aws_vpclattice_service_network_*_association]
    class: traffic
    traits: [joins]
  - type: [aws_ec2_transit_gateway_metering_policy, aws_ec2_transit_gateway_metering_policy_entry, aws_networkmanager_device,
           aws_networkmanager_site, aws_vpc_network_performance_metric_subscription]
    class: config
  - type: aws_vpc_block_public_access_options
    class: guard
    guards: hardening
    traits: [public-access-block]
  - type: aws_vpc_block_public_access_exclusion
    class: guard
    guards: hardening
    traits: [excludes]

settings:
  - type: [aws_vpc, aws_default_vpc, aws_*security_group]
    attribute: [enable_network_address_usage_metrics, revoke_rules_on_delete]
    means: tuning
    example: {from: false, to: true}
  - type: aws_flow_log
    attribute: traffic_type
    means: logging
    order: [[all], [accept, reject]]
    example: {from: ALL, to: REJECT}
  - type: aws_flow_log
    attribute: log_destination
    means: recipient
    example: {from: flow-logs, to: elsewhere}
  - type: aws_flow_log
    attribute: [max_aggregation_interval, destination_options.*]
    means: tuning
    example: {from: 60, to: 600}
  - type: aws_vpc_block_public_access_options
    attribute: internet_gateway_block_mode
    means: public-block
    order: [[block bidirectional], [block ingress], ["off"]]
    example: {from: block-ingress, to: "off"}
  - type: aws_vpc_endpoint_service_allowed_principal
    attribute: principal_arn
    means: allow-list
    safe: fewer
    example: {from: null, to: "*"}
  - type: aws_ec2_transit_gateway
    attribute: auto_accept_shared_attachments
    means: restriction
    safe: off
    example: {from: disable, to: enable}
  - type: [aws_ec2_transit_gateway_route, aws_ec2_transit_gateway_prefix_list_reference]
    attribute: blackhole
    means: destination
    example: {from: false, to: true}
  - type: aws_ec2_client_vpn_authorization_rule
    attribute: authorize_all_groups
    means: privilege
    safe: off
    example: {from: false, to: true}
  - type: aws_ec2_client_vpn_endpoint
    attribute: [disconnect_on_session_timeout, client_connect_options.enabled]
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: aws_ec2_client_vpn_endpoint
    attribute: client_login_banner_options.*
    means: cosmetic
    example: {from: Welcome, to: Staff only}
  - type: [aws_vpn_connection, aws_networkmanager_vpc_attachment]
    attribute: [static_routes_only, security_group_referencing_support]
    means: unknown
    example: {from: false, to: true}
  - type: aws_vpn_connection
    attribute: [tunnel1_ike_versions, tunnel2_ike_versions]
    means: hardening
    unsafe: ikev1
    example: {from: [ikev2], to: [ikev2, ikev1]}
  - type: [aws_vpclattice_service, aws_vpclattice_service_network]
    attribute: auth_type
    means: authentication
    safe: on
    example: {from: AWS_IAM, to: NONE}
  - type: aws_appmesh_mesh
    attribute: egress_filter.type
    means: restriction
    order: [[drop all], [allow all]]
    example: {from: DROP_ALL, to: ALLOW_ALL}
  - type: [aws_appmesh_virtual_node, aws_appmesh_virtual_gateway]
    attribute: tls.mode
    means: encryption
    order: [[strict], [permissive], [disabled]]
    example: {from: STRICT, to: PERMISSIVE}
