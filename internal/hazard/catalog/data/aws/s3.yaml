types:
  - type: [aws_s3_bucket_public_access_block, aws_s3_account_public_access_block]
    class: guard
    guards: hardening
    traits: [public-access-block]
  - type: aws_s3_bucket_lifecycle_configuration
    class: config
    traits: [expiry-policy]
  - type: aws_s3_bucket_versioning
    class: guard
    guards: versioning
  - type: aws_s3_bucket_replication_configuration
    class: guard
    guards: backups
  - type: aws_s3_bucket_logging
    class: guard
    guards: logging
  - type: aws_s3_bucket_server_side_encryption_configuration
    class: guard
    guards: hardening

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
    attribute: expiration.days
    means: expiry
    example: {from: 365, to: 7}
  - type: aws_s3_bucket*
    attribute: expiration.date
    means: expiry
    example: {from: null, to: "2030-01-01"}
  - type: aws_s3_bucket*
    attribute: [noncurrent_version_expiration.days, noncurrent_days]
    means: version-expiry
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
  - type: aws_s3_bucket*
    attribute: abort_incomplete_multipart_upload.*
    means: tuning
    example: {from: 30, to: 7}
  - type: aws_s3_bucket*
    attribute: [transition.*, noncurrent_version_transition.*]
    means: tuning
    example: {from: 90, to: 30}
  - type: aws_s3_bucket_lifecycle_configuration
    attribute: .rule.id
    means: cosmetic
    example: {from: old, to: older}
  - type: aws_s3_bucket*
    attribute: default_retention.mode
    means: lock
    unsafe: compliance
    example: {from: GOVERNANCE, to: COMPLIANCE}
