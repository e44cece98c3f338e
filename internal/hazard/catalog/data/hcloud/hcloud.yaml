types:
  - type: hcloud_firewall
    class: traffic
    traits: [firewall]
  - type: [hcloud_floating_ip, hcloud_primary_ip]
    class: traffic
    traits: [public-address]
