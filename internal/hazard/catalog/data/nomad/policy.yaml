types:
  - type: nomad_acl_policy
    class: access
    traits: [grant]
