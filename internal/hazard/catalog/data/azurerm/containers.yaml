types:
  - type: [azurerm_cosmosdb_*_container, azurerm_container_registry]
    class: data
  - type: azurerm_kubernetes_cluster_node_pool
    class: traffic
    traits: [node]
  - type: azurerm_kubernetes_cluster
    class: traffic
    traits: [node, container]
  - type: azurerm_container_app
    class: traffic

settings:
  - type: azurerm_container_app
    attribute: allow_insecure_connections
    means: encryption
    safe: off
    example: {from: false, to: true}
  - type: azurerm_kubernetes_cluster
    attribute: [role_based_access_control_enabled, local_account_disabled, azure_rbac_enabled]
    means: authentication
    safe: on
    example: {from: true, to: false}
  - type: azurerm_container_registry
    attribute: [admin_enabled, anonymous_pull_enabled]
    means: authentication
    safe: off
    example: {from: false, to: true}
  - type: azurerm_kubernetes_cluster*
    attribute: [kubernetes_version, orchestrator_version]
    means: cluster-version
    example: {from: "1.30", to: "1.31"}
  - type: azurerm_cosmosdb_*_container
    attribute: default_ttl
    means: expiry
    example: {from: 365, to: 7}
