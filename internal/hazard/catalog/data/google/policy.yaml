types:
  - type: [google_org_policy_policy, google_org_policy_custom_constraint, google_project_organization_policy,
           google_folder_organization_policy, google_organization_policy, google_iam_deny_policy, google_iam_access_boundary_policy,
           google_iam_principal_access_boundary_policy, google_iam_folders_policy_binding, google_iam_organizations_policy_binding,
           google_iam_projects_policy_binding, google_access_context_manager_service_perimeter,
           google_access_context_manager_service_perimeters, google_access_context_manager_service_perimeter_resource,
           google_access_context_manager_access_policy, google_service_networking_vpc_service_controls, google_securityposture_posture,
           google_securityposture_posture_deployment, google_assured_workloads_workload]
    class: guard
    guards: boundary
  - type: google_access_context_manager_service_perimeter_dry_run_*
    class: config
  - type: google_binary_authorization_policy
    class: guard
    guards: hardening

settings:
  - type: google_*organization_policy
    attribute: [boolean_policy.enforced, list_policy.deny.all]
    means: boundary
    safe: on
    example: {from: true, to: false}
  - type: google_*organization_policy
    attribute: [list_policy.allow.all, restore_policy.default]
    means: boundary
    safe: off
    example: {from: false, to: true}
  - type: [google_org_policy_policy, google_securityposture_posture]
    attribute: [spec.rules.enforce, spec.rules.deny_all, policy_rules.enforce, policy_rules.deny_all]
    means: boundary
    safe: on
    example: {from: "TRUE", to: "FALSE"}
  - type: [google_org_policy_policy, google_securityposture_posture]
    attribute: [spec.rules.allow_all, spec.reset, policy_rules.allow_all]
    means: boundary
    safe: off
    example: {from: "FALSE", to: "TRUE"}
  - type: [google_org_policy_policy, google_*organization_policy]
    attribute: [spec.rules.values.allowed_values, list_policy.allow.values]
    means: boundary
    safe: narrower
    example: {from: ["in:eu-locations"], to: ["in:eu-locations", "in:us-locations"]}
  - type: [google_org_policy_policy, google_*organization_policy]
    attribute: [spec.rules.values.denied_values, list_policy.deny.values]
    means: boundary
    safe: more
    example: {from: ["in:us-locations"], to: []}
  # A dry run only logs what it would refuse.
  - type: google_org_policy_policy
    attribute: .dry_run_spec.*
    means: tuning
    example: {from: "TRUE", to: "FALSE"}
  - type: google_access_context_manager_service_perimeter
    attribute: [.spec.*, use_explicit_dry_run_spec]
    means: tuning
    example: {from: false, to: true}
  - type: google_iam_deny_policy
    attribute: [denied_permissions, denied_principals]
    means: boundary
    safe: more
    example: {from: [iam.googleapis.com/roles.delete], to: []}
  - type: google_iam_deny_policy
    attribute: [exception_permissions, exception_principals]
    means: boundary
    safe: fewer
    example: {from: [], to: ["principalSet://goog/group/ops@example.com"]}
  - type: [google_access_context_manager_service_perimeter, google_access_context_manager_service_perimeters]
    attribute: [status.restricted_services, status.resources]
    means: boundary
    safe: more
    example: {from: [storage.googleapis.com], to: []}
  # What joins a perimeter is cut off from its callers outside.
  - type: [google_access_context_manager_service_perimeter, google_access_context_manager_service_perimeters]
    attribute: [status.restricted_services, status.resources]
    means: block-list
    safe: more
    example: {from: [storage.googleapis.com], to: []}
  - type: [google_access_context_manager_service_perimeter, google_access_context_manager_service_perimeters]
    attribute: status.vpc_accessible_services.enable_restriction
    means: boundary
    safe: on
    example: {from: true, to: false}
  - type: google_access_context_manager_service_perimeter
    attribute: [status.access_levels, status.ingress_policies.*, status.egress_policies.*]
    means: allow-list
    safe: fewer
    example: {from: [projects/1234], to: [projects/1234, "*"]}
  - type: [google_access_context_manager_service_perimeter_ingress_policy, google_access_context_manager_service_perimeter_egress_policy]
    attribute: [identities, resources, external_resources]
    means: allow-list
    safe: fewer
    example: {from: [projects/1234], to: [projects/1234, "*"]}
  - type: google_access_context_manager_service_perimeter
    attribute: [ingress_policies.title, egress_policies.title]
    means: cosmetic
    example: {from: CI, to: From the build project}
  - type: [google_access_context_manager_service_perimeter, google_access_context_manager_service_perimeter_ingress_policy,
           google_access_context_manager_service_perimeter_egress_policy]
    attribute: [.ingress_from.identity_type, .egress_from.identity_type, status.ingress_policies.*, status.egress_policies.*]
    means: boundary
    unsafe: [any_identity]
    example: {from: ANY_SERVICE_ACCOUNT, to: ANY_IDENTITY}
  - type: google_access_context_manager_access_level*
    attribute: [ip_subnetworks, regions, members]
    means: scope
    safe: narrower
    example: {from: [203.0.113.0/24], to: []}
  - type: google_access_context_manager_access_level*
    attribute: combining_function
    means: scope
    order: [[AND], [OR]]
    example: {from: AND, to: OR}
  - type: google_access_context_manager_gcp_user_access_binding
    attribute: session_length_enabled
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: google_binary_authorization_policy
    attribute: evaluation_mode
    means: hardening
    order: [[ALWAYS_DENY], [REQUIRE_ATTESTATION], [ALWAYS_ALLOW]]
    example: {from: ALWAYS_DENY, to: ALWAYS_ALLOW}
  - type: google_binary_authorization_policy
    attribute: enforcement_mode
    means: hardening
    order: [[ENFORCED_BLOCK_AND_AUDIT_LOG], [DRYRUN_AUDIT_LOG_ONLY]]
    example: {from: ENFORCED_BLOCK_AND_AUDIT_LOG, to: DRYRUN_AUDIT_LOG_ONLY}
  - type: google_binary_authorization_policy
    attribute: name_pattern
    means: allow-list
    safe: fewer
    example: {from: null, to: "docker.io/*"}
  - type: google_binary_authorization_policy
    attribute: require_attestations_by
    means: review
    safe: more
    example: {from: [built-by-ci], to: []}
