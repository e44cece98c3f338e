types:
  - type: kafka_topic
    class: data
  - type: [kafka_acl, kafka_user_scram_credential]
    class: access
  - type: kafka_quota
    class: config

settings:
  - type: kafka_topic
    attribute: [retention.ms, retention.bytes]
    means: retention-or-forever
    safe: higher
    example: {from: "604800000", to: "3600000"}
  - type: kafka_topic
    attribute: [replication_factor, min.insync.replicas]
    means: redundancy
    safe: higher
    example: {from: 3, to: 1}
  - type: kafka_topic
    attribute: unclean.leader.election.enable
    means: redundancy
    safe: off
    example: {from: false, to: true}
  - type: kafka_topic
    attribute: partitions
    means: storage-size
    safe: higher
    example: {from: 12, to: 6}
  - type: kafka_acl
    attribute: acl_operation
    means: administration
    unsafe: all
    example: {from: Read, to: All}
  - type: kafka_acl
    attribute: acl_principal
    means: allow-list
    safe: fewer
    example: {from: "User:shop", to: "User:*"}
