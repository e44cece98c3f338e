types:
  - type: [google_pubsub_topic, google_pubsub_subscription, google_pubsub_lite_topic, google_cloud_tasks_queue,
           google_managed_kafka_topic]
    class: data
    traits: [passing-data]
  - type: [google_pubsub_schema, google_pubsub_lite_reservation]
    class: config
  - type: [google_eventarc_trigger, google_eventarc_enrollment, google_eventarc_pipeline, google_eventarc_channel,
           google_datastream_stream, google_managed_kafka_connector]
    class: traffic
    traits: [joins]
  - type: [google_eventarc_message_bus, google_managed_kafka_connect_cluster]
    class: traffic

settings:
  - type: google_pubsub_subscription
    attribute: dead_letter_topic
    means: redundancy
    safe: on
    example: {from: projects/acme/topics/orders-dead, to: null}
  - type: google_pubsub_subscription
    attribute: [push_endpoint, bigquery_config.table, cloud_storage_config.bucket]
    means: recipient
    example: {from: "https://shop.example.com/push", to: "https://example.org/push"}
  # An idle subscription is deleted with its messages after this time.
  - type: google_pubsub_subscription
    attribute: expiration_policy.ttl
    means: retention-or-forever
    safe: higher
    example: {from: 2678400s, to: 86400s}
  - type: google_pubsub_subscription
    attribute: retain_acked_messages
    means: retention
    safe: on
    example: {from: true, to: false}
  - type: google_pubsub_subscription
    attribute: [enable_exactly_once_delivery, enable_message_ordering]
    means: restriction
    safe: on
    example: {from: true, to: false}
  - type: google_pubsub_subscription
    attribute: [ack_deadline_seconds, retry_policy.*, max_delivery_attempts, cloud_storage_config.max_bytes,
                cloud_storage_config.max_duration, cloud_storage_config.max_messages]
    means: tuning
    example: {from: 10, to: 60}
  - type: google_pubsub_topic
    attribute: schema_settings.schema
    means: restriction
    safe: on
    example: {from: projects/acme/schemas/order, to: null}
  - type: google_pubsub_topic
    attribute: allowed_persistence_regions
    means: restriction
    safe: narrower
    example: {from: [europe-west1], to: []}
  - type: google_cloud_tasks_queue
    attribute: uri_override.host
    means: destination
    example: {from: a.example.com, to: b.example.com}
  - type: [google_cloud_tasks_queue, google_cloud_scheduler_job]
    attribute: [retry_config.*, attempt_deadline]
    means: tuning
    example: {from: 5s, to: 30s}
  - type: google_eventarc_trigger
    attribute: [cloud_run_service.service, destination.workflow, http_endpoint.uri]
    means: recipient
    example: {from: orders, to: orders-v2}
  - type: google_managed_kafka_topic
    attribute: partition_count
    means: storage-size
    safe: higher
    example: {from: 12, to: 6}
