types:
  - type: tailscale_acl
    class: access
    traits: [grant]
