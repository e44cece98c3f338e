types:
  - type: [consul_keys, consul_key_prefix]
    class: data
  - type: [consul_namespace, consul_admin_partition]
    class: data
    traits: [container]
  - type: [consul_acl_*, consul_intention, consul_config_entry_service_intentions, consul_*_attachment, consul_certificate_authority]
    class: access
  - type: [consul_service, consul_node, consul_prepared_query, consul_config_entry, consul_config_entry_service_defaults,
           consul_config_entry_service_resolver, consul_config_entry_service_router, consul_config_entry_service_splitter]
    class: traffic
  - type: [consul_peering, consul_network_area, consul_config_entry_v2_exported_services]
    class: traffic
    traits: [joins]
  - type: consul_autopilot_config
    class: config

settings:
  - type: [consul_intention, consul_config_entry_service_intentions]
    attribute: action
    means: privilege
    order: [[deny], [allow]]
    example: {from: deny, to: allow}
  - type: [consul_acl_token, consul_acl_role]
    attribute: policies
    means: administration
    unsafe: global-management
    example: {from: [], to: [global-management]}
  - type: [consul_acl_token, consul_acl_role]
    attribute: policies
    means: privilege
    safe: fewer
    example: {from: [shop], to: [shop, billing]}
