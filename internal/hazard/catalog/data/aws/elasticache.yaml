types:
  - type: [aws_elasticache_cluster, aws_elasticache_replication_group, aws_elasticache_serverless_cache, aws_memorydb_cluster]
    class: data
  - type: [aws_elasticache_global_replication_group, aws_dax_cluster]
    class: traffic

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
    example: {from: [app-users], to: []}
  - type: [aws_elasticache_cluster, aws_elasticache_replication_group, aws_memorydb_cluster, aws_redshift_cluster]
    attribute: .node_type
    means: machine-size
    example: {from: cache.t3.small, to: cache.m6g.large}
  - type: [aws_elasticache_cluster, aws_elasticache_replication_group, aws_memorydb_cluster]
    attribute: [final_snapshot_identifier, final_snapshot_name]
    means: deletion-guard
    safe: on
    example: {from: sessions-final, to: null}
  - type: aws_elasticache_replication_group
    attribute: transit_encryption_mode
    means: encryption
    order: [[required], [preferred]]
    example: {from: required, to: preferred}
  - type: [aws_elasticache_replication_group, aws_elasticache_serverless_cache]
    attribute: [auth_token, user_group_id]
    means: authentication
    safe: on
    example: {from: example-token, to: null}
  - type: [aws_elasticache_user, aws_memorydb_user]
    attribute: authentication_mode.type
    means: authentication
    unsafe: no-password-required
    example: {from: password, to: no-password-required}
  - type: aws_memorydb_cluster
    attribute: acl_name
    means: authentication
    unsafe: open-access
    example: {from: app, to: open-access}
  - type: [aws_elasticache_cluster, aws_elasticache_replication_group]
    attribute: log_delivery_configuration.destination
    means: logging
    safe: on
    example: {from: /redis/slow, to: null}
  - type: aws_elasticache_serverless_cache
    attribute: daily_snapshot_time
    means: tuning
    example: {from: "02:00", to: "03:00"}
