types:
  - type: [azurerm_private_dns_zone, azurerm_dns_zone]
    class: traffic
    traits: [dns-zone]
  - type: [azurerm_private_dns_*_record, azurerm_dns_*_record]
    class: traffic
    traits: [dns-record]
  - type: [azurerm_private_dns_resolver_forwarding_rule, azurerm_virtual_network_dns_servers]
    class: traffic
    traits: [joins]

settings:
  - attribute: [.dns_servers, dns.servers, target_dns_servers.ip_address]
    means: destination
    example: {from: [10.0.0.4], to: [10.0.0.5]}
