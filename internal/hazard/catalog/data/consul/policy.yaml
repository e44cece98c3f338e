types:
  - type: consul_acl_policy
    class: access
    traits: [grant]
