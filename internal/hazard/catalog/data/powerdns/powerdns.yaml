types:
  - type: powerdns_record
    class: traffic
    traits: [dns-record]
