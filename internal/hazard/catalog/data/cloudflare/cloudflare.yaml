types:
  - type: cloudflare_zone
    class: traffic
    traits: [dns-zone]
  - type: [cloudflare_dns_record, cloudflare_record]
    class: traffic
    traits: [dns-record]
