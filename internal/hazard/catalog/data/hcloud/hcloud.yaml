types:
  - type: hcloud_firewall
    class: traffic
    traits: [firewall]
  - type: [hcloud_floating_ip, hcloud_primary_ip]
    class: traffic
    traits: [public-address]
  - type: hcloud_zone
    class: traffic
    traits: [dns-zone]
  - type: [hcloud_zone_rrset, hcloud_zone_record]
    class: traffic
    traits: [dns-record]
  - type: [hcloud_volume, hcloud_snapshot, hcloud_storage_box, hcloud_storage_box_snapshot]
    class: data
  - type: [hcloud_load_balancer_*, hcloud_*_assignment, hcloud_volume_attachment]
    class: traffic
  - type: hcloud_firewall_attachment
    class: guard
    guards: restriction
  - type: [hcloud_placement_group, hcloud_rdns]
    class: config

settings:
  - type: hcloud_server
    attribute: server_type
    means: machine-size
    example: {from: cx32, to: cx22}
  - type: hcloud_server
    attribute: rebuild_protection
    means: deletion-guard
    safe: on
    example: {from: true, to: false}
  - type: hcloud_server
    attribute: firewall_ids
    means: restriction
    safe: more
    example: {from: [4711], to: []}
  - type: hcloud_server
    attribute: [public_net.ipv4_enabled, public_net.ipv6_enabled]
    means: endpoint
    safe: off
    usual: true
    example: {from: false, to: true}
  - type: hcloud_volume
    attribute: size
    means: storage-size
    safe: higher
    example: {from: 100, to: 50}
  - type: hcloud_load_balancer_service
    attribute: redirect_http
    means: encryption
    safe: on
    example: {from: true, to: false}
