types:
  - type: google_project
    class: data
    traits: [container]
  - type: google_service_account_key
    class: access
    traits: [secret, generated-secret]
  - type: google_service_account
    class: access
    traits: [grant]
  - type: [google_project_iam_policy, google_folder_iam_policy, google_organization_iam_policy]
    traits: [whole-policy]
  - type: [google_project_iam_audit_config, google_folder_iam_audit_config, google_organization_iam_audit_config]
    class: guard
    guards: audit
  - type: [google_org_policy_policy, google_project_organization_policy, google_folder_organization_policy, google_iam_deny_policy]
    class: guard
    guards: boundary

settings:
  - type: google_iam_workload_identity_pool_provider
    attribute: attribute_condition
    means: authentication
    safe: on
    example: {from: "assertion.repository_owner == 'acme'", to: null}
  - type: google_org_policy_policy
    attribute: rules.enforce
    means: boundary
    safe: on
    example: {from: "TRUE", to: "FALSE"}
  - type: google_access_context_manager_service_perimeter
    attribute: [status.restricted_services, status.resources]
    means: boundary
    safe: on
    example: {from: [one], to: []}
  - type: google_service_account
    attribute: disabled
    means: credential
    safe: on
    example: {from: true, to: false}
  - type: google_iam_workload_identity_pool*
    attribute: disabled
    means: credential
    safe: on
    example: {from: true, to: false}
