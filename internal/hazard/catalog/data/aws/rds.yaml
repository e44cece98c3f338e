types:
  - type: [aws_db_instance, aws_rds_cluster, aws_rds_global_cluster, aws_docdb_cluster, aws_neptune_cluster, aws_db_snapshot,
           aws_db_cluster_snapshot]
    class: data
  - type: aws_rds_cluster_instance
    class: traffic

settings:
  - type: aws_*parameter_group
    named: [rds.force_ssl, require_secure_transport, require_ssl, tls]
    means: encryption
    safe: on
    example: {from: on, to: off}
  - type: [aws_db_instance, aws_rds_cluster_instance]
    attribute: .instance_class
    means: machine-size
    example: {from: db.t3.small, to: db.t3.large}
