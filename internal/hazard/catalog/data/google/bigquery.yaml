types:
  - type: [google_bigquery_dataset, google_bigquery_table, google_biglake_catalog, google_biglake_iceberg_catalog]
    class: data
  - type: google_bigquery_dataset_access
    class: access
    traits: [grant]
  - type: [google_bigquery_analytics_hub_data_exchange, google_bigquery_analytics_hub_listing, google_data_catalog_taxonomy]
    class: access
  - type: google_bigquery_data_transfer_config
    class: traffic
    traits: [joins]
  - type: [google_bigquery_bi_reservation, google_bigquery_reservation, google_bigquery_reservation_group,
           google_bigquery_reservation_assignment]
    class: config
  - type: [google_bigquery_job, google_sql_provision_script, google_dataproc_job, google_dataproc_batch,
           google_storage_batch_operations_job]
    traits: [job]

settings:
  - type: [google_bigquery_dataset, google_bigquery_table]
    attribute: [default_table_expiration_ms, default_partition_expiration_ms, time_partitioning.expiration_ms]
    means: retention-or-forever
    safe: higher
    example: {from: 0, to: 604800000}
  - type: google_bigquery_table
    attribute: .expiration_time
    means: expiry
    example: {from: null, to: 1893456000000}
  - type: google_bigquery_dataset
    attribute: max_time_travel_hours
    means: retention
    safe: higher
    example: {from: "168", to: "48"}
  - type: google_bigquery_dataset
    attribute: delete_contents_on_destroy
    means: deletion-guard
    safe: off
    example: {from: false, to: true}
  - type: google_bigquery_table
    attribute: [.clustering, refresh_interval_ms]
    means: tuning
    example: {from: [country], to: [country, city]}
  - type: [google_bigquery_table, google_bigquery_job]
    attribute: [allow_jagged_rows, allow_quoted_newlines, allow_large_results, ignore_unknown_values, only_read_latest]
    means: unknown
    example: {from: false, to: true}
  - type: google_bigquery_data_transfer_config
    attribute: disable_auto_scheduling
    means: running
    safe: off
    example: {from: false, to: true}
  - type: google_bigquery_data_transfer_config
    attribute: enable_failure_email
    means: alerting
    safe: on
    example: {from: true, to: false}
  - type: google_bigquery_data_transfer_config
    attribute: destination_dataset_id
    means: recipient
    example: {from: sales, to: sales_eu}
  - type: google_bigquery_analytics_hub_*
    attribute: discovery_type
    means: allow-list
    order: [[DISCOVERY_TYPE_PRIVATE], [DISCOVERY_TYPE_PUBLIC]]
    example: {from: DISCOVERY_TYPE_PRIVATE, to: DISCOVERY_TYPE_PUBLIC}
  - type: google_bigquery_reservation
    attribute: ignore_idle_slots
    means: tuning
    example: {from: false, to: true}
  - type: google_bigquery_table
    attribute: [schema.name, schema.type, schema.mode, fields.name, fields.type, fields.mode]
    means: part
    safe: more
    example: {from: reason, to: null}
  - type: [google_bigquery_table, google_bigquery_dataset, google_bigquery_data_transfer_config]
    attribute: [.table_metadata_view, .storage_billing_model, .ignore_auto_generated_schema, .data_refresh_window_days]
    means: tuning
    example: {from: LOGICAL, to: PHYSICAL}
