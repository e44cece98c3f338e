types:
  - type: [aws_kms_key, aws_kms_external_key, aws_kms_replica_key, aws_kms_replica_external_key, aws_paymentcryptography_key,
           aws_cloudhsm_v2_cluster]
    class: data
    traits: [encryption-key]
  - type: aws_kms_grant
    class: access
    traits: [grant]
  - type: [aws_kms_alias, aws_cloudhsm_v2_hsm]
    class: traffic
  - type: aws_acmpca_certificate_authority
    class: access
  - type: aws_acm_certificate_validation
    class: inert

settings:
  - type: [aws_kms_key, aws_acmpca_certificate_authority]
    attribute: [enable_key_rotation, crl_configuration.enabled, ocsp_configuration.enabled]
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: [aws_kms_key, aws_kms_*_key]
    attribute: [is_enabled, enabled]
    means: key-enabled
    safe: on
    example: {from: true, to: false}
  - type: aws_kms_*key
    attribute: deletion_window_in_days
    means: hardening
    safe: higher
    example: {from: 30, to: 7}
  - type: aws_kms_alias
    attribute: target_key_id
    means: destination
    example: {from: 1234abcd, to: 5678efab}
  - type: aws_paymentcryptography_key
    attribute: .enabled
    means: key-enabled
    safe: on
    example: {from: true, to: false}
  - type: aws_paymentcryptography_key
    attribute: key_modes_of_use.*
    means: unknown
    example: {from: false, to: true}
  - type: aws_acm_certificate
    attribute: certificate_transparency_logging_preference
    means: hardening
    safe: on
    example: {from: ENABLED, to: DISABLED}
