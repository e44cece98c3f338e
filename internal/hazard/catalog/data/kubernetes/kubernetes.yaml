types:
  - type: [kubernetes_namespace, kubernetes_custom_resource_definition]
    class: data
    traits: [container]
  - type: [kubernetes_persistent_volume, kubernetes_persistent_volume_claim]
    class: data
  - type: [kubernetes_secret_v1_data, kubernetes_secret]
    class: access
    traits: [secret]
  - type: [kubernetes_deployment, kubernetes_stateful_set, kubernetes_daemon_set, kubernetes_daemonset]
    class: traffic
    traits: [workload]
  - type: [kubernetes_service, kubernetes_ingress, kubernetes_pod]
    class: traffic
  - type: [kubernetes_cilium_clusterwide_network_policy, kubernetes_cilium_network_policy, kubernetes_global_network_policy,
           kubernetes_network_policy]
    class: traffic
    traits: [network-policy]
  - type: [kubernetes_cluster_role_binding, kubernetes_cluster_role, kubernetes_role_binding, kubernetes_role]
    class: access
    traits: [grant]
  - type: kubernetes_job
    traits: [job]
  - type: [kubernetes_node_taint, kubernetes_node]
    traits: [node]

settings:
  - attribute: [persistent_volume_reclaim_policy, persistentVolumeReclaimPolicy]
    means: deletion-guard
    safe: on
    example: {from: Retain, to: Delete}
  - attribute: replicas
    means: headcount
    safe: higher
    example: {from: 4, to: 3}
  - type: kubernetes_horizontal_pod_autoscaler
    attribute: [min_replicas, max_replicas, minReplicas, maxReplicas]
    means: capacity
    safe: higher
    example: {from: 4, to: 3}
  - attribute: [container.image, containers.image]
    means: release
    example: {from: blue, to: green}
  - attribute: [spec.suspend, spec.paused]
    means: running
    safe: off
    example: {from: false, to: true}
  - type: kubernetes_persistent_volume_claim
    attribute: requests.storage
    means: storage-size
    safe: higher
    example: {from: "20Gi", to: "10Gi"}
  - type: kubernetes_service
    attribute: [load_balancer_source_ranges, loadBalancerSourceRanges]
    means: fence
    safe: narrower
    example: {from: ["203.0.113.0/24"], to: []}
