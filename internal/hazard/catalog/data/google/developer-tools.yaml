types:
  - type: google_artifact_registry_repository
    class: data
  - type: google_artifact_registry_rule
    class: access
  # These only link to a repository, or only create the bucket behind a registry. Deleting them leaves that.
  - type: [google_cloudbuildv2_repository, google_container_registry, google_clouddeploy_custom_target_type,
           google_container_analysis_note, google_container_analysis_occurrence]
    class: config
  - type: [google_cloudbuild_trigger, google_clouddeploy_automation]
    class: traffic
    traits: [joins]
  - type: [google_clouddeploy_target, google_workstations_workstation_cluster]
    class: traffic
  - type: google_workstations_workstation
    class: data
  - type: [google_secure_source_manager_branch_rule, google_clouddeploy_deploy_policy]
    class: guard
    guards: review

settings:
  - type: google_artifact_registry_repository
    attribute: older_than
    means: expiry
    example: {from: null, to: 86400s}
  - type: google_artifact_registry_repository
    attribute: cleanup_policy_dry_run
    means: deletion-guard
    safe: on
    example: {from: true, to: false}
  - type: google_artifact_registry_repository
    attribute: cleanup_policies.action
    means: deletion-guard
    order: [[KEEP], [DELETE]]
    example: {from: KEEP, to: DELETE}
  - type: google_artifact_registry_repository
    attribute: keep_count
    means: retention
    safe: higher
    example: {from: 20, to: 3}
  - type: google_artifact_registry_repository
    attribute: immutable_tags
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: google_artifact_registry_repository
    attribute: enablement_config
    means: hardening
    safe: on
    example: {from: INHERITED, to: DISABLED}
  - type: google_cloudbuild_trigger
    attribute: disabled
    means: running
    safe: off
    example: {from: false, to: true}
  - type: google_cloudbuild_trigger
    attribute: approval_required
    means: review
    safe: on
    example: {from: true, to: false}
  # Without it, anyone's pull request is built with the trigger's rights.
  - type: google_cloudbuild_trigger
    attribute: comment_control
    means: review
    order: [[COMMENTS_ENABLED], [COMMENTS_ENABLED_FOR_EXTERNAL_CONTRIBUTORS_ONLY], [COMMENTS_DISABLED]]
    example: {from: COMMENTS_ENABLED, to: COMMENTS_DISABLED}
  - type: google_cloudbuild_trigger
    attribute: options.logging
    means: logging
    safe: on
    example: {from: CLOUD_LOGGING_ONLY, to: NONE}
  - type: google_cloudbuild_trigger
    attribute: requested_verify_option
    means: hardening
    order: [[VERIFIED], [NOT_VERIFIED]]
    example: {from: VERIFIED, to: NOT_VERIFIED}
  - type: google_cloudbuild_trigger
    attribute: .tags
    means: cosmetic
    example: {from: [shop], to: [shop, release]}
  - type: google_cloudbuild_trigger
    attribute: [options.machine_type, options.disk_size_gb, options.log_streaming_option, queue_ttl]
    means: tuning
    example: {from: E2_MEDIUM, to: E2_HIGHCPU_8}
  - type: google_clouddeploy_target
    attribute: internal_ip
    means: unknown
    example: {from: false, to: true}
  - type: google_secure_source_manager_branch_rule
    attribute: allow_stale_reviews
    means: review
    safe: off
    example: {from: false, to: true}
  - type: google_secure_source_manager_branch_rule
    attribute: require_pull_request
    means: review
    safe: on
    example: {from: true, to: false}
  - type: google_secure_source_manager_hook
    attribute: events
    means: unknown
    example: {from: [PULL_REQUEST], to: [PUSH]}
  - type: google_secure_source_manager_instance
    attribute: is_private
    means: endpoint
    safe: on
    example: {from: true, to: false}
  - type: google_workstations_workstation_config
    attribute: reclaim_policy
    means: deletion-guard
    order: [[RETAIN], [DELETE]]
    example: {from: RETAIN, to: DELETE}
