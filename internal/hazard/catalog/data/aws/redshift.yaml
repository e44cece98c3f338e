types:
  - type: [aws_redshift_cluster, aws_redshiftserverless_namespace]
    class: data
