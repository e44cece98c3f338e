types:
  - type: vault_mount
    class: data
  - type: vault_transit_secret_backend_key
    class: data
    traits: [encryption-key]
  - type: [vault_generic_secret_v2, vault_generic_secret, vault_kv_secret_v2, vault_kv_secret]
    class: access
    traits: [secret]
  - type: vault_token
    class: access
    traits: [secret, generated-secret]
  - type: vault_policy
    class: access
    traits: [grant]
  - type: vault_audit
    class: guard
    guards: audit
