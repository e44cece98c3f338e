types:
  - type: linode_firewall
    class: traffic
    traits: [firewall]
