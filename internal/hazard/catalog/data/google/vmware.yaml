types:
  - type: google_vmwareengine_private_cloud
    class: data
    traits: [container]
  - type: [google_vmwareengine_external_address, google_vmwareengine_network_policy, google_edgenetwork_interconnect_attachment]
    class: traffic
    traits: [joins]

settings:
  - type: google_vmwareengine_private_cloud
    attribute: deletion_delay_hours
    means: deletion-guard
    safe: higher
    example: {from: 8, to: 0}
  - type: google_vmwareengine_network_policy
    attribute: internet_access.enabled
    means: allow-list
    safe: off
    example: {from: false, to: true}
