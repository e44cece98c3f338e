types:
  - type: [aws_s3_bucket_public_access_block, aws_s3_account_public_access_block]
    class: guard
    guards: hardening
    traits: [public-access-block]
  - type: [aws_s3_bucket_lifecycle_configuration, aws_s3control_bucket_lifecycle_configuration]
    class: config
    traits: [expiry-policy]
  - type: aws_s3_bucket_versioning
    class: guard
    guards: versioning
  - type: [aws_s3_bucket_replication_configuration, aws_s3tables_table_replication, aws_s3tables_table_bucket_replication]
    class: guard
    guards: backups
  - type: aws_s3_bucket_logging
    class: guard
    guards: logging
  - type: [aws_s3_bucket_server_side_encryption_configuration, aws_s3_bucket_ownership_controls]
    class: guard
    guards: hardening
  # Its content comes from the code.
  - type: [aws_s3_object, aws_s3_bucket_object, aws_s3_object_copy]
    class: config
  - type: [aws_s3_bucket_notification, aws_s3_bucket_inventory, aws_s3_bucket_website_configuration, aws_s3_bucket_abac]
    class: config
    traits: [joins]

settings:
  - type: aws_s3_bucket_versioning
    attribute: status
    means: versioning
    safe: on
    example: {from: ENABLED, to: DISABLED}
  - type: aws_s3_bucket_replication_configuration
    attribute: .rule.status
    means: backups
    safe: on
    example: {from: ENABLED, to: DISABLED}
  - type: aws_s3_bucket*
    attribute: [expiration.days, expiration.date]
    means: expiry
    example: {from: 365, to: 7}
  - attribute: [block_public_acls, block_public_policy, ignore_public_acls, restrict_public_buckets]
    means: public-block
    safe: on
    example: {from: true, to: false}
  - type: aws_s3_*
    attribute: uri
    means: exposure
    unsafe: ["*/global/allusers", "*/global/authenticatedusers"]
    example: {from: null, to: "http://acs.amazonaws.com/groups/global/AllUsers"}
  - type: [aws_s3_bucket*, aws_s3_bucket_lifecycle_configuration, aws_s3_object, aws_s3_bucket_object]
    attribute: [abort_incomplete_multipart_upload.*, transition.*, noncurrent_version_transition.*,
                transition_default_minimum_object_size, cache_control, content_type, content_language, content_disposition]
    means: tuning
    example: {from: 30, to: 7}
  - type: aws_s3_bucket_lifecycle_configuration
    attribute: .rule.id
    means: cosmetic
    example: {from: old, to: older}
  - type: aws_s3_bucket*
    attribute: default_retention.mode
    means: lock
    unsafe: compliance
    example: {from: GOVERNANCE, to: COMPLIANCE}
  - type: aws_s3_bucket*
    attribute: [noncurrent_version_expiration.days, noncurrent_version_expiration.noncurrent_days,
                noncurrent_version_expiration.newer_noncurrent_versions]
    means: version-expiry
    example: {from: 365, to: 7}
  - type: aws_s3*_bucket*
    attribute: expired_object_delete_marker
    means: tuning
    example: {from: false, to: true}
  - type: aws_s3_bucket_ownership_controls
    attribute: object_ownership
    means: hardening
    order: [[bucket owner enforced], [bucket owner preferred], [object writer]]
    example: {from: BucketOwnerEnforced, to: ObjectWriter}
  - type: aws_s3_bucket*
    attribute: sse_algorithm
    means: hardening
    order: [["aws:kms:dsse"], ["aws:kms"], [aes256]]
    example: {from: "aws:kms", to: AES256}
  - type: aws_s3_bucket*
    attribute: default_retention.mode
    means: deletion-guard
    order: [[compliance], [governance]]
    example: {from: COMPLIANCE, to: GOVERNANCE}
  - type: aws_s3_bucket*
    attribute: default_retention.years
    means: retention
    safe: higher
    example: {from: 7, to: 1}
  # It says whether such objects are replicated.
  - type: aws_s3_bucket*
    attribute: [sse_kms_encrypted_objects.enabled, sse_kms_encrypted_objects.status]
    means: backups
    safe: on
    example: {from: true, to: false}
  - type: aws_s3_bucket_replication_configuration
    attribute: [delete_marker_replication.status, replica_modifications.status]
    means: unknown
    example: {from: Enabled, to: Disabled}
  - type: aws_s3_bucket_replication_configuration
    attribute: [metrics.status, replication_time.status]
    means: logging
    safe: on
    example: {from: Enabled, to: Disabled}
  - type: [aws_s3_bucket_replication_configuration, aws_s3_bucket_logging, aws_s3_bucket_notification]
    attribute: [destination.bucket, destination.account, target_bucket, lambda_function_arn, queue_arn, topic_arn]
    means: recipient
    example: {from: copies, to: elsewhere}
  - type: [aws_s3_bucket_replication_configuration, aws_s3_bucket_logging]
    attribute: [destination.storage_class, target_prefix, target_object_key_format.*]
    means: tuning
    example: {from: STANDARD, to: STANDARD_IA}
  - type: aws_s3_bucket_notification
    attribute: eventbridge
    means: running
    safe: on
    example: {from: true, to: false}
  - type: aws_s3_bucket_accelerate_configuration
    attribute: .status
    means: running
    safe: on
    example: {from: Enabled, to: Suspended}
  - type: [aws_s3_object, aws_s3_bucket_object]
    attribute: [etag, source_hash]
    means: release
    example: {from: 9b2cf535, to: 5d41402a}
  - type: [aws_s3_object, aws_s3_bucket_object]
    attribute: object_lock_legal_hold_status
    means: deletion-guard
    safe: on
    example: {from: "ON", to: "OFF"}
  - type: aws_s3_bucket_lifecycle_configuration
    attribute: object_size_less_than
    means: scope
    safe: lower
    example: {from: 1024, to: 1048576}
  - type: aws_s3_bucket_lifecycle_configuration
    attribute: object_size_greater_than
    means: scope
    safe: higher
    example: {from: 1048576, to: 1024}
  - type: aws_s3_object
    attribute: .checksum_algorithm
    means: tuning
    example: {from: max-age=300, to: max-age=60}
  - type: aws_s3_bucket_inventory
    attribute: .optional_fields
    means: tuning
    example: {from: [Size], to: [Size, ETag]}
  - type: aws_s3_bucket
    attribute: abort_incomplete_multipart_upload_days
    means: tuning
    example: {from: 7, to: 3}
  - type: aws_s3_object_copy
    attribute: [.cache_control, .content_language]
    means: tuning
    example: {from: max-age=300, to: max-age=60}
