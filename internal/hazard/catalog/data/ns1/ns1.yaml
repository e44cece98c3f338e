types:
  - type: ns1_record
    class: traffic
    traits: [dns-record]
