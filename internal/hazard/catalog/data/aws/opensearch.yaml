types:
  - type: [aws_elasticsearch_domain, aws_opensearch_domain]
    class: data

settings:
  - type: aws_elasticsearch_domain
    attribute: elasticsearch_version
    means: engine-version
    example: {from: "15", to: "16"}
