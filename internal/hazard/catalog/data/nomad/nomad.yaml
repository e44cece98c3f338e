types:
  - type: nomad_job
    class: traffic
    traits: [workload]
  - type: [nomad_csi_volume, nomad_external_volume, nomad_dynamic_host_volume]
    class: data
  - type: nomad_acl_*
    class: access
  - type: nomad_variable
    class: access
    traits: [secret]
  - type: [nomad_sentinel_policy, nomad_quota_specification]
    class: guard
    guards: restriction
  # Nomad deletes only an empty namespace, and a registration leaves its volume.
  - type: [nomad_namespace, nomad_scheduler_config, nomad_node_pool, nomad_*_registration, nomad_volume]
    class: config

settings:
  - type: nomad_acl_token
    attribute: type
    means: administration
    order: [[client], [management]]
    example: {from: client, to: management}
  - type: nomad_sentinel_policy
    attribute: enforcement_level
    means: restriction
    order: [[hard-mandatory], [soft-mandatory], [advisory]]
    example: {from: hard-mandatory, to: advisory}
