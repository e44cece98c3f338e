types:
  - type: google_container_cluster
    class: traffic
    traits: [node, container]
  - type: google_container_node_pool
    class: traffic
    traits: [node]

settings:
  - type: google_container_cluster
    attribute: logging_service
    means: audit
    safe: on
    example: {from: logging.googleapis.com/kubernetes, to: none}
  - type: google_container_cluster
    attribute: logging_config.enable_components
    means: audit
    safe: on
    example: {from: [APISERVER], to: []}
  - type: google_container_cluster
    attribute: [enable_legacy_abac, issue_client_certificate]
    means: authentication
    safe: off
    example: {from: false, to: true}
  - type: google_container_*
    attribute: [.min_master_version, .node_version, .version]
    means: cluster-version
    example: {from: "1.30", to: "1.31"}
  - type: google_container_cluster
    attribute: master_authorized_networks_config.cidr_blocks.cidr_block
    means: fence
    safe: narrower
    example: {from: "203.0.113.0/24", to: null}
