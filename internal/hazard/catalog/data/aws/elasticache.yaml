types:
  - type: [aws_elasticache_cluster, aws_elasticache_replication_group, aws_elasticache_serverless_cache, aws_memorydb_cluster]
    class: data

settings:
  - type: aws_elasticache_user
    attribute: no_password_required
    means: authentication
    safe: off
    example: {from: false, to: true}
  - type: aws_elasticache_replication_group
    attribute: user_group_ids
    means: authentication
    safe: on
    example: {from: [one], to: []}
  - type: [aws_elasticache_cluster, aws_elasticache_replication_group]
    attribute: .node_type
    means: machine-size
    example: {from: cache.t3.small, to: cache.m6g.large}
