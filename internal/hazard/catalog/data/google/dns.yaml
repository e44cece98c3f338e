types:
  - type: google_dns_managed_zone
    class: traffic
    traits: [dns-zone]
  - type: google_dns_record_set
    class: traffic
    traits: [dns-record]
  - type: [google_dns_policy, google_dns_response_policy, google_dns_response_policy_rule, google_clouddomains_registration]
    class: traffic
    traits: [joins]

settings:
  - type: google_dns_managed_zone
    attribute: dnssec_config.state
    means: hardening
    safe: on
    example: {from: "on", to: "off"}
  - type: google_dns_managed_zone
    attribute: default_key_specs.algorithm
    means: hardening
    unsafe: [rsasha1]
    example: {from: rsasha256, to: rsasha1}
  - type: google_dns_managed_zone
    attribute: dnssec_config.non_existence
    means: hardening
    order: [[nsec3], [nsec]]
    example: {from: nsec3, to: nsec}
  - type: [google_dns_managed_zone, google_dns_policy]
    attribute: [target_name_servers.ipv4_address, target_name_servers.ipv6_address, target_name_servers.domain_name,
                target_network.network_url]
    means: destination
    example: {from: 10.0.0.2, to: 10.8.0.2}
  - type: google_dns_managed_zone
    attribute: private_visibility_config.networks.network_url
    means: allow-list
    safe: fewer
    example: {from: null, to: partner-vpc}
  - type: google_dns_policy
    attribute: enable_inbound_forwarding
    means: allow-list
    safe: off
    example: {from: false, to: true}
  - type: google_dns_record_set
    attribute: enable_geo_fencing_for_backups
    means: unknown
    example: {from: false, to: true}
