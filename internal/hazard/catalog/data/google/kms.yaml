types:
  - type: google_kms_crypto_key
    class: data
    traits: [encryption-key]
  - type: [google_secret_manager_regional_secret_version, google_secret_manager_regional_secret,
           google_secret_manager_secret_version, google_secret_manager_secret]
    class: access
    traits: [secret]

settings:
  - type: google_kms_crypto_key
    attribute: rotation_period
    means: hardening
    safe: on
    example: {from: "7776000s", to: null}
  - type: google_secret_manager_secret_version
    attribute: enabled
    means: credential
    safe: off
    example: {from: false, to: true}
  - type: google_kms_crypto_key_version
    attribute: state
    means: key-enabled
    safe: on
    example: {from: ENABLED, to: DISABLED}
