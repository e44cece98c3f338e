types:
  - type: [confluent_kafka_topic, confluent_schema]
    class: data
  - type: [confluent_environment, confluent_kafka_cluster]
    class: data
    traits: [container]
  - type: [confluent_byok_key, confluent_schema_registry_dek, confluent_schema_registry_kek]
    class: data
    traits: [encryption-key]
  - type: [confluent_kafka_acl, confluent_role_binding, confluent_service_account, confluent_identity_pool, confluent_identity_provider,
           confluent_group_mapping, confluent_invitation, confluent_certificate_authority, confluent_certificate_pool]
    class: access
  - type: [confluent_ip_filter, confluent_ip_group]
    class: guard
    guards: restriction
  - type: [confluent_ksql_cluster, confluent_flink_compute_pool, confluent_flink_statement, confluent_network]
    class: traffic
  - type: [confluent_connector, confluent_cluster_link, confluent_kafka_mirror_topic, confluent_peering, confluent_private_link_*,
           confluent_transit_gateway_attachment, confluent_schema_exporter]
    class: traffic
    traits: [joins]
  - type: [confluent_kafka_client_quota, confluent_kafka_cluster_config, confluent_subject_config, confluent_subject_mode,
           confluent_schema_registry_cluster_config, confluent_schema_registry_cluster_mode]
    class: config
  - type: [confluent_business_metadata*, confluent_tag, confluent_tag_binding]
    class: cosmetic

settings:
  - type: confluent_kafka_topic
    attribute: [retention.ms, retention.bytes]
    means: retention-or-forever
    safe: higher
    example: {from: "604800000", to: "3600000"}
  - type: confluent_kafka_topic
    attribute: min.insync.replicas
    means: redundancy
    safe: higher
    example: {from: "2", to: "1"}
  - type: confluent_kafka_topic
    attribute: partitions_count
    means: storage-size
    safe: higher
    example: {from: 12, to: 6}
  - type: confluent_kafka_acl
    attribute: operation
    means: administration
    unsafe: all
    example: {from: READ, to: ALL}
  - type: confluent_role_binding
    attribute: role_name
    means: administration
    unsafe: [organizationadmin, environmentadmin, cloudclusteradmin, accountadmin]
    example: {from: DeveloperRead, to: OrganizationAdmin}
