types:
  - type: google_filestore_instance
    class: data
  - type: google_storage_hmac_key
    class: access
    traits: [secret, generated-secret]
  - type: [google_storage_bucket_access_control, google_storage_object_access_control,
           google_storage_default_object_access_control]
    class: access
    traits: [grant]

settings:
  - type: google_storage_bucket
    attribute: soft_delete_policy.retention_duration_seconds
    means: versioning
    safe: on
    example: {from: 7, to: 0}
  - type: google_storage_bucket
    attribute: retention_policy.retention_period
    means: deletion-guard
    safe: on
    example: {from: one, to: null}
  - type: google_storage_hmac_key
    attribute: state
    means: credential
    safe: off
    example: {from: INACTIVE, to: ACTIVE}
  - type: google_storage_bucket
    attribute: condition.age
    means: expiry
    example: {from: 365, to: 7}
  - type: google_storage_bucket
    attribute: condition.created_before
    means: expiry
    example: {from: null, to: "2030-01-01"}
  - type: google_storage_bucket
    attribute: [num_newer_versions, days_since_noncurrent_time]
    means: version-expiry
    example: {from: 365, to: 7}
  - type: google_storage_bucket
    attribute: public_access_prevention
    means: public-block
    order: [[enforced], [inherited]]
    example: {from: enforced, to: inherited}
