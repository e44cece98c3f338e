types:
  - type: [google_kms_crypto_key, google_kms_crypto_key_version]
    class: data
    traits: [encryption-key]
  # Google never deletes a key ring.
  - type: [google_kms_key_ring, google_kms_key_ring_import_job, google_parameter_manager_regional_parameter_version,
           google_parameter_manager_parameter_version]
    class: config
  - type: [google_secret_manager_regional_secret, google_secret_manager_regional_secret_version, google_secret_manager_secret,
           google_secret_manager_secret_version]
    class: access
    traits: [secret]
  - type: [google_privateca_ca_pool, google_privateca_certificate_template]
    class: access
  - type: google_privateca_certificate_authority
    class: data
    traits: [encryption-key]
  - type: [google_secret_manager_secret, google_secret_manager_regional_secret]
    traits: [keeps-versions]

settings:
  - type: [google_kms_crypto_key, google_secret_manager_*secret]
    attribute: rotation_period
    means: hardening
    safe: on
    example: {from: 7776000s, to: null}
  - type: [google_kms_crypto_key, google_secret_manager_*secret]
    attribute: rotation_period
    means: hardening
    safe: lower
    example: {from: 7776000s, to: 31536000s}
  - type: [google_kms_crypto_key, google_secret_manager_*secret]
    attribute: [destroy_scheduled_duration, version_destroy_ttl]
    means: deletion-guard
    safe: higher
    example: {from: 2592000s, to: 86400s}
  - type: google_kms_crypto_key_version
    attribute: state
    means: key-enabled
    order: [[ENABLED], [DISABLED, DESTROY_SCHEDULED, DESTROYED]]
    example: {from: ENABLED, to: DISABLED}
  - type: google_secret_manager_*secret_version
    attribute: enabled
    means: credential
    safe: off
    example: {from: false, to: true}
  - type: google_secret_manager_*secret
    attribute: version_destroy_ttl
    means: deletion-guard
    safe: on
    example: {from: 2592000s, to: null}
  - type: google_secret_manager_*secret
    attribute: .ttl
    means: expiry
    example: {from: null, to: 86400s}
  - type: google_secret_manager_*secret
    attribute: .expire_time
    means: deletion-guard
    safe: off
    example: {from: null, to: "2030-01-01T00:00:00Z"}
  - type: google_secret_manager_*secret
    attribute: .annotations.*
    means: cosmetic
    example: {from: team-a, to: team-b}
  - type: google_privateca_certificate_authority
    attribute: [skip_grace_period, ignore_active_certificates_on_deletion]
    means: deletion-guard
    safe: off
    example: {from: false, to: true}
  - type: google_privateca_*
    attribute: [is_ca, cert_sign]
    means: privilege
    safe: off
    example: {from: false, to: true}
  - type: google_privateca_*
    attribute: [extended_key_usage.*, digital_signature, encipher_only, decipher_only]
    means: unknown
    example: {from: false, to: true}
  - type: google_privateca_ca_pool
    attribute: publish_crl
    means: hardening
    safe: on
    example: {from: true, to: false}
