types:
  - type: [aws_kms_key, aws_kms_external_key, aws_kms_replica_key]
    class: data
    traits: [encryption-key]
  - type: aws_kms_grant
    class: access
    traits: [grant]

settings:
  - type: aws_kms_key
    attribute: enable_key_rotation
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: aws_kms_key
    attribute: is_enabled
    means: key-enabled
    safe: on
    example: {from: true, to: false}
  - type: aws_kms_*_key
    attribute: enabled
    means: key-enabled
    safe: on
    example: {from: true, to: false}
