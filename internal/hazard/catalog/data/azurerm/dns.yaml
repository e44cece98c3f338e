types:
  - type: [azurerm_private_dns_zone, azurerm_dns_zone]
    class: traffic
    traits: [dns-zone]
  - type: [azurerm_private_dns_*_record, azurerm_dns_*_record]
    class: traffic
    traits: [dns-record]
