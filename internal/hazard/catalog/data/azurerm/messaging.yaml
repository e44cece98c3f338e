types:
  - type: [azurerm_servicebus_namespace, azurerm_eventhub_namespace, azurerm_iothub, azurerm_iothub_dps, azurerm_iotcentral_application]
    class: data
  - type: [azurerm_servicebus_queue, azurerm_servicebus_topic, azurerm_eventhub]
    class: data
    traits: [passing-data]
  - type: azurerm_servicebus_subscription
    class: data
    traits: [passing-data, joins]
  - type: [azurerm_eventgrid_topic, azurerm_eventgrid_system_topic, azurerm_eventgrid_domain_topic, azurerm_relay_namespace,
           azurerm_eventhub_consumer_group, azurerm_iothub_consumer_group]
    class: traffic
  - type: [azurerm_servicebus_subscription_rule, azurerm_iothub_endpoint_*, azurerm_iothub_file_upload]
    class: traffic
    traits: [joins]
  - type: azurerm_*_namespace_disaster_recovery_config
    class: guard
    guards: redundancy
  - type: [azurerm_iothub_enrichment, azurerm_eventgrid_partner_registration]
    class: config

settings:
  - type: [azurerm_servicebus_*, azurerm_eventhub]
    attribute: .status
    means: running
    order: [[Active], [SendDisabled, ReceiveDisabled], [Disabled]]
    example: {from: Active, to: Disabled}
  - type: [azurerm_servicebus_*, azurerm_eventgrid_*]
    attribute: [default_message_ttl, event_time_to_live, queue_message_time_to_live_in_seconds]
    means: retention
    safe: higher
    example: {from: P14D, to: P1D}
  - type: azurerm_servicebus_*
    attribute: auto_delete_on_idle
    means: deletion-guard
    safe: higher
    example: {from: P30D, to: P1D}
  - type: azurerm_servicebus_*
    attribute: [forward_to, forward_dead_lettered_messages_to]
    means: recipient
    example: {from: orders, to: archive}
  - type: azurerm_servicebus_*
    attribute: [lock_duration, duplicate_detection_history_time_window]
    means: tuning
    example: {from: PT30S, to: PT1M}
  - type: [azurerm_servicebus_*, azurerm_eventhub]
    attribute: [batched_operations_enabled, skip_empty_archives]
    means: tuning
    example: {from: false, to: true}
  - type: azurerm_servicebus_*
    attribute: [requires_session, requires_duplicate_detection]
    means: unknown
    example: {from: false, to: true}
  - type: azurerm_eventhub
    attribute: capture_description.enabled
    means: backups
    safe: on
    example: {from: true, to: false}
  - type: azurerm_eventhub
    attribute: size_limit_in_bytes
    means: tuning
    example: {from: 314572800, to: 104857600}
  - type: azurerm_eventgrid_*event_subscription
    attribute: [webhook_endpoint.url, function_id, eventhub_endpoint_id, hybrid_connection_endpoint_id, service_bus_queue_endpoint_id,
                service_bus_topic_endpoint_id, storage_queue_endpoint.queue_name, storage_queue_endpoint.storage_account_id]
    means: recipient
    example: {from: "https://shop.example.com/events", to: "https://example.org/events"}
  - type: azurerm_eventgrid_*event_subscription
    attribute: [max_events_per_batch, preferred_batch_size_in_kilobytes]
    means: tuning
    example: {from: 1, to: 10}
  - type: azurerm_iothub
    attribute: [route.enabled, fallback_route.enabled]
    means: running
    safe: on
    example: {from: true, to: false}
