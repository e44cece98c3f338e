types:
  - type: cloudflare_zone
    class: traffic
    traits: [dns-zone]
  - type: [cloudflare_dns_record, cloudflare_record]
    class: traffic
    traits: [dns-record]
  - type: cloudflare_zone_dnssec
    class: guard
    guards: hardening
  - type: cloudflare_zone_hold
    class: guard
    guards: deletion-guard
  - type: [cloudflare_dns_zone_transfers_*, cloudflare_email_routing_rule, cloudflare_email_routing_catch_all,
           cloudflare_email_routing_address]
    class: traffic
    traits: [joins]
  - type: [cloudflare_dns_firewall, cloudflare_registrar_domain, cloudflare_email_routing_dns, cloudflare_email_routing_settings]
    class: traffic

settings:
  # What is not proxied, or is paused, passes by the web firewall and shows the origin's address.
  - type: [cloudflare_dns_record, cloudflare_record, cloudflare_load_balancer]
    attribute: .proxied
    means: detection
    safe: on
    example: {from: true, to: false}
  - type: cloudflare_zone
    attribute: .paused
    means: detection
    safe: off
    example: {from: false, to: true}
  - type: cloudflare_email_routing_*
    attribute: [action.value, actions.value]
    means: recipient
    example: {from: [ops@example.com], to: [ops@example.org]}
  - type: [cloudflare_dns_record, cloudflare_record]
    attribute: [comment_modified_on, tags_modified_on, created_on]
    means: cosmetic
    example: {from: "2027-01-04", to: "2027-01-05"}
  - type: cloudflare_registrar_domain
    attribute: [.locked, auto_renew]
    means: deletion-guard
    safe: on
    example: {from: true, to: false}
