types:
  - type: [aws_nat_gateway, aws_internet_gateway, aws_vpc, aws_subnet, aws_vpn_*]
    class: traffic
  - type: aws_route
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
  - type: [aws_default_route_table, aws_route_table]
    class: traffic
    traits: [route-table]
  - type: aws_flow_log
    class: guard
    guards: logging
