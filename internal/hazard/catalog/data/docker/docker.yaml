types:
  - type: [docker_container, docker_service]
    class: traffic
    traits: [workload]
  - type: docker_network
    class: traffic
  - type: docker_volume
    class: data
  - type: docker_secret
    class: access
    traits: [secret]
  - type: [docker_config, docker_image, docker_registry_image, docker_tag, docker_plugin]
    class: config

settings:
  - type: docker_container
    attribute: privileged
    means: administration
    safe: off
    example: {from: false, to: true}
  - type: docker_container
    attribute: read_only
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: docker_container
    attribute: [network_mode, pid_mode, ipc_mode, userns_mode]
    means: hardening
    unsafe: host
    example: {from: bridge, to: host}
  - type: docker_container
    attribute: capabilities.add
    means: privilege
    safe: fewer
    example: {from: [], to: [NET_ADMIN]}
  - type: docker_container
    attribute: capabilities.drop
    means: hardening
    safe: more
    example: {from: [ALL], to: []}
  - type: docker_container
    attribute: publish_all_ports
    means: restriction
    safe: off
    example: {from: false, to: true}
  - type: docker_container
    attribute: restart
    means: redundancy
    order: [[always, unless-stopped], [on-failure], ["no"]]
    example: {from: always, to: "no"}
  - type: docker_container
    attribute: [ports.internal, ports.external]
    means: unknown
    example: {from: 8080, to: 80}
