types:
  - type: aws_eks_cluster
    class: traffic
    traits: [container]
  - type: aws_eks_node_group
    class: traffic
    traits: [node]
  - type: aws_eks_access_*
    class: access
    traits: [grant]
  - type: [aws_eks_addon, aws_eks_capability, aws_eks_fargate_profile]
    class: traffic

settings:
  - type: aws_eks_cluster
    attribute: enabled_cluster_log_types
    means: audit
    safe: on
    example: {from: [api, audit], to: [api]}
  - type: aws_eks_*
    attribute: .version
    means: cluster-version
    example: {from: "1.30", to: "1.31"}
  - type: aws_eks_node_group
    attribute: [max_unavailable, max_unavailable_percentage]
    means: redundancy
    safe: lower
    example: {from: 1, to: 5}
  - type: aws_eks_cluster
    attribute: block_storage.enabled
    means: unknown
    example: {from: false, to: true}
  - type: aws_eks_cluster
    attribute: encryption_config.resources
    means: encryption
    safe: on
    example: {from: [secrets], to: []}
  - type: [aws_eks_cluster, aws_eks_node_group]
    attribute: [zonal_shift_config.enabled, node_repair_config.enabled]
    means: redundancy
    safe: on
    example: {from: true, to: false}
  - type: aws_eks_node_group
    attribute: ec2_ssh_key
    means: hardening
    safe: off
    example: {from: null, to: ops}
  - type: aws_eks_node_group
    attribute: capacity_type
    means: redundancy
    order: [[on demand], [spot]]
    example: {from: ON_DEMAND, to: SPOT}
  - type: aws_eks_node_group
    attribute: release_version
    means: machine-size
    example: {from: 1.31.0-20241011, to: 1.31.2-20241121}
  - type: aws_eks_addon
    attribute: addon_version
    means: release
    example: {from: v1.18.3-eksbuild.1, to: v1.18.5-eksbuild.1}
  - type: aws_eks_access_entry
    attribute: kubernetes_groups
    means: administration
    unsafe: "system:masters"
    example: {from: [], to: ["system:masters"]}
  - type: aws_eks_access_entry
    attribute: kubernetes_groups
    means: privilege
    safe: fewer
    example: {from: [viewers], to: [viewers, editors]}
  - type: [aws_eks_addon, aws_eks_node_group]
    attribute: [.resolve_conflicts_on_create, update_config.update_strategy]
    means: tuning
    example: {from: NONE, to: OVERWRITE}
