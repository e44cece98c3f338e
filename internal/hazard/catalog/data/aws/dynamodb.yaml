types:
  - type: [aws_dynamodb_table, aws_timestreamwrite_table, aws_keyspaces_table]
    class: data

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
    example: {from: one, to: null}
  - type: aws_dynamodb_table
    attribute: stream_enabled
    means: part
    safe: on
    example: {from: true, to: false}
