types:
  - type: google_artifact_registry_repository
    class: data

settings:
  - type: google_cloudbuild_trigger
    attribute: disabled
    means: running
    safe: off
    example: {from: false, to: true}
  - type: google_artifact_registry_repository
    attribute: older_than
    means: expiry
    example: {from: null, to: "86400s"}
