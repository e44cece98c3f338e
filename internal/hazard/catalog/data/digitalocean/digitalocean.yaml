types:
  - type: digitalocean_firewall
    class: traffic
    traits: [firewall]
  - type: digitalocean_record
    class: traffic
    traits: [dns-record]
  - type: digitalocean_reserved_ip
    class: traffic
    traits: [public-address]
