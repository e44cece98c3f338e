types:
  - type: [aws_dynamodb_table, aws_timestreamwrite_table, aws_keyspaces_table, aws_dynamodb_table_replica]
    class: data
  - type: aws_dynamodb_table_item
    class: config
  - type: aws_dynamodb_kinesis_streaming_destination
    class: traffic
    traits: [joins]
  - type: aws_dynamodb_table_export
    class: config
    traits: [joins]
  - type: aws_dynamodb_contributor_insights
    class: guard
    guards: logging

settings:
  - type: aws_dynamodb_table
    attribute: server_side_encryption.enabled
    means: encryption
    safe: on
    example: {from: true, to: false}
  - type: aws_dynamodb_table
    attribute: ttl.enabled
    means: expiry
    example: {from: false, to: true}
  - type: aws_dynamodb_table
    attribute: [replica.region_name, global_secondary_index.name]
    means: part
    safe: on
    example: {from: eu-west-1, to: null}
  - type: aws_dynamodb_table
    attribute: stream_enabled
    means: part
    safe: on
    example: {from: true, to: false}
  - type: aws_dynamodb_table
    attribute: table_class
    means: tuning
    example: {from: STANDARD, to: STANDARD_INFREQUENT_ACCESS}
  - type: aws_dynamodb_table
    attribute: [read_units_per_second, write_units_per_second]
    means: capacity
    safe: higher
    example: {from: 24000, to: 12000}
  - type: [aws_dynamodb_table, aws_keyspaces_table]
    attribute: [ttl.attribute_name, default_time_to_live]
    means: expiry
    example: {from: null, to: expires_at}
  - type: aws_keyspaces_table
    attribute: point_in_time_recovery.status
    means: backups
    safe: on
    example: {from: ENABLED, to: DISABLED}
