types:
  - type: [aws_msk_cluster, aws_mq_broker, aws_kinesis_stream, aws_sesv2_contact_list, aws_pinpointsmsvoicev2_opt_out_list]
    class: data
  - type: aws_sqs_queue
    class: data
    traits: [passing-data]
  - type: [aws_ses_template, aws_pinpoint_email_template]
    class: cosmetic
  - type: [aws_msk_replicator, aws_kinesis_firehose_delivery_stream, aws_ses_receipt_rule, aws_qldb_stream, aws_pinpoint_event_stream]
    class: traffic
    traits: [joins]
  - type: [aws_ses_active_receipt_rule_set, aws_ses_receipt_rule_set, aws_ses_domain_identity, aws_ses_email_identity,
           aws_sesv2_email_identity, aws_sesv2_dedicated_ip_assignment, aws_sesv2_tenant, aws_sesv2_tenant_resource_association,
           aws_pinpoint_*_channel, aws_pinpointsmsvoicev2_phone_number, aws_sns_platform_application]
    class: traffic
  - type: [aws_ses_configuration_set, aws_sesv2_configuration_set, aws_sesv2_account_vdm_attributes,
           aws_sesv2_email_identity_feedback_attributes, aws_sesv2_email_identity_mail_from_attributes,
           aws_pinpointsmsvoicev2_configuration_set, aws_mskconnect_custom_plugin, aws_sqs_queue_redrive_allow_policy]
    class: config
  - type: [aws_ses_event_destination, aws_ses_identity_notification_topic, aws_sesv2_configuration_set_event_destination, aws_chatbot_*]
    class: config
    traits: [joins]
  - type: aws_sqs_queue_redrive_policy
    class: guard
    guards: redundancy
  - type: aws_ses_receipt_filter
    class: guard
    guards: restriction
  - type: aws_ses_domain_identity_verification
    class: inert

settings:
  - type: aws_mq_broker
    attribute: logs.audit
    means: audit
    safe: on
    example: {from: "true", to: null}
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
  - type: [aws_ses_receipt_rule, aws_ses_configuration_set, aws_sesv2_configuration_set]
    attribute: [.enabled, sending_enabled]
    means: running
    safe: on
    example: {from: true, to: false}
  - type: aws_msk_cluster
    attribute: kafka_version
    means: engine-version
    example: {from: 3.6.0, to: 3.7.x}
  - type: [aws_sns_topic_subscription, aws_kinesis_firehose_delivery_stream]
    attribute: [.endpoint, bucket_arn, http_endpoint_configuration.url, hec_endpoint]
    means: recipient
    example: {from: ops@example.com, to: someone@example.org}
  - type: aws_sns_topic
    attribute: signature_version
    means: hardening
    safe: higher
    example: {from: 2, to: 1}
  - type: aws_sns_topic
    attribute: tracing_config
    means: logging
    order: [[active], [pass through]]
    example: {from: Active, to: PassThrough}
  - type: aws_sns_topic
    attribute: [http_failure_feedback_role_arn, lambda_failure_feedback_role_arn, sqs_failure_feedback_role_arn,
                firehose_failure_feedback_role_arn, application_failure_feedback_role_arn]
    means: logging
    safe: on
    example: {from: sns-logs, to: null}
  - type: aws_msk_cluster
    attribute: public_access.type
    means: endpoint
    order: [[disabled], [service provided eips]]
    example: {from: DISABLED, to: SERVICE_PROVIDED_EIPS}
  - type: [aws_msk_cluster, aws_mskconnect_connector, aws_mq_broker, aws_sesv2_configuration_set_event_destination]
    attribute: [s3.enabled, firehose.enabled, enabled_in_broker, logs.general, event_destination.enabled]
    means: logging
    safe: on
    example: {from: true, to: false}
  - type: aws_msk_cluster
    attribute: enhanced_monitoring
    means: logging
    order: [[per topic per partition], [per topic per broker], [per broker], [default]]
    example: {from: PER_BROKER, to: DEFAULT}
  # It is one way to sign in among several, and encrypts nothing.
  - type: aws_msk_cluster
    attribute: client_authentication.tls
    means: unknown
    example: {from: false, to: true}
  - type: [aws_msk_cluster, aws_mq_broker]
    attribute: [broker_node_group_info.instance_type, host_instance_type]
    means: machine-size
    example: {from: kafka.m5.large, to: kafka.m5.xlarge}
  - type: aws_mq_broker
    attribute: console_access
    means: privilege
    safe: off
    example: {from: false, to: true}
  - type: aws_mq_broker
    attribute: deployment_mode
    means: redundancy
    order: [[active standby multi az, cluster multi az], [single instance]]
    example: {from: ACTIVE_STANDBY_MULTI_AZ, to: SINGLE_INSTANCE}
  - type: aws_kinesis_stream
    attribute: enforce_consumer_deletion
    means: deletion-guard
    safe: off
    example: {from: false, to: true}
  - type: aws_kinesis_stream
    attribute: shard_level_metrics
    means: logging
    safe: more
    example: {from: [IncomingBytes], to: []}
  - type: aws_kinesis_firehose_delivery_stream
    attribute: s3_backup_mode
    means: redundancy
    safe: on
    example: {from: Enabled, to: Disabled}
  - type: [aws_ses_configuration_set, aws_sesv2_configuration_set, aws_ses_receipt_rule]
    attribute: tls_policy
    means: encryption
    safe: on
    example: {from: REQUIRE, to: OPTIONAL}
  - type: aws_sesv2_*
    attribute: suppressed_reasons
    means: restriction
    safe: more
    example: {from: [BOUNCE, COMPLAINT], to: [BOUNCE]}
  - type: aws_sesv2_configuration_set
    attribute: optimized_shared_delivery
    means: tuning
    example: {from: ENABLED, to: DISABLED}
