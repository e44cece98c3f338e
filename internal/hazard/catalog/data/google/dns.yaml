types:
  - type: google_dns_managed_zone
    class: traffic
    traits: [dns-zone]
  - type: google_dns_record_set
    class: traffic
    traits: [dns-record]
