types:
  - type: [aws_msk_cluster, aws_mq_broker, aws_kinesis_stream]
    class: data
  - type: aws_sqs_queue
    class: data
    traits: [passing-data]
  - type: [aws_ses_template, aws_pinpoint_email_template]
    class: cosmetic

settings:
  - type: aws_mq_broker
    attribute: logs.audit
    means: audit
    safe: on
    example: {from: one, to: null}
  - type: aws_kinesis_stream
    attribute: encryption_type
    means: encryption
    safe: on
    example: {from: KMS, to: NONE}
  - type: aws_sns_topic
    attribute: kms_master_key_id
    means: encryption
    safe: on
    example: {from: alias/app, to: null}
  - type: aws_sqs_queue
    attribute: sqs_managed_sse_enabled
    means: hardening
    safe: on
    unless: kms_master_key_id
    example: {from: true, to: false}
  - type: aws_ses_receipt_rule
    attribute: .enabled
    means: running
    safe: on
    example: {from: true, to: false}
  - type: aws_msk_cluster
    attribute: kafka_version
    means: engine-version
    example: {from: "15", to: "16"}
