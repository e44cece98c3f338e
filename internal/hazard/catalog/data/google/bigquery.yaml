types:
  - type: [google_bigquery_dataset, google_bigquery_table]
    class: data
  - type: google_bigquery_dataset_access
    class: access
    traits: [grant]

settings:
  - type: google_bigquery_*
    attribute: [default_table_expiration_ms, default_partition_expiration_ms, time_partitioning.expiration_ms]
    means: retention-or-forever
    safe: higher
    example: {from: 0, to: 7}
