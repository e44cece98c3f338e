types:
  - type: [aws_elasticsearch_domain, aws_opensearch_domain]
    class: data
  - type: aws_opensearchserverless_security_config
    class: access
  - type: aws_opensearchserverless_security_policy
    class: guard
    guards: restriction
  - type: [aws_opensearch_package, aws_opensearch_package_association, aws_opensearchserverless_collection_group]
    class: config
  - type: aws_opensearchserverless_lifecycle_policy
    class: config
    traits: [joins]

settings:
  - type: aws_elasticsearch_domain
    attribute: elasticsearch_version
    means: engine-version
    example: {from: "7.9", to: "7.10"}
  - type: [aws_opensearch_domain, aws_elasticsearch_domain]
    attribute: internal_user_database_enabled
    means: hardening
    safe: off
    example: {from: false, to: true}
  - type: [aws_opensearch_domain*, aws_elasticsearch_domain*]
    attribute: [cognito_options.enabled, saml_options.enabled]
    means: authentication
    safe: on
    example: {from: true, to: false}
  - type: [aws_opensearch_domain, aws_elasticsearch_domain]
    attribute: dedicated_master_enabled
    means: redundancy
    safe: on
    example: {from: true, to: false}
  - type: [aws_opensearch_domain, aws_elasticsearch_domain]
    attribute: [off_peak_window_options.*, auto_tune_options.*, automated_snapshot_start_hour]
    means: tuning
    example: {from: 2, to: 4}
  - type: [aws_opensearch_domain, aws_elasticsearch_domain]
    attribute: [cluster_config.instance_type, dedicated_master_type]
    means: unknown
    example: {from: r6g.large.search, to: t3.small.search}
