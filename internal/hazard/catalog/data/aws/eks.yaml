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
