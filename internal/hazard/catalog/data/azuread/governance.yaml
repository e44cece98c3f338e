types:
  - type: azuread_group_role_management_policy
    class: guard
    guards: restriction

settings:
  - type: azuread_group_role_management_policy
    attribute: maximum_duration
    means: hardening
    safe: lower
    example: {from: PT2H, to: PT8H}
  - type: azuread_group_role_management_policy
    attribute: expire_after
    means: hardening
    order: [[P15D], [P30D], [P90D], [P180D], [P365D]]
    example: {from: P15D, to: P365D}
  - type: azuread_group_role_management_policy
    attribute: required_conditional_access_authentication_context
    means: authentication
    safe: more
    example: {from: c1, to: null}
  - type: azuread_group_role_management_policy
    attribute: default_recipients
    means: alerting
    safe: on
    example: {from: true, to: false}
  - type: azuread_group_role_management_policy
    attribute: notification_level
    means: alerting
    order: [[All], [Critical]]
    example: {from: All, to: Critical}
  - type: azuread_privileged_access_group_*
    attribute: permanent_assignment
    means: restriction
    safe: off
    example: {from: false, to: true}
  - type: [azuread_privileged_access_group_*, azuread_directory_role_eligibility_schedule_request]
    attribute: [justification, ticket_number, ticket_system]
    means: cosmetic
    example: {from: On call, to: On call in May}
  - type: [azuread_access_package_catalog, azuread_access_package_assignment_policy]
    attribute: [externally_visible, published, requests_accepted, extension_enabled]
    means: allow-list
    safe: off
    example: {from: false, to: true}
  - type: azuread_access_package_assignment_policy
    attribute: requestor_settings.scope_type
    means: allow-list
    order:
      - [NoSubjects]
      - [SpecificDirectorySubjects]
      - [AllExistingDirectoryMemberUsers]
      - [AllExistingDirectorySubjects]
      - [AllExternalSubjects]
    example: {from: NoSubjects, to: AllExternalSubjects}
  - type: azuread_access_package_assignment_policy
    attribute: access_review_timeout_behavior
    means: review
    order: [[removeAccess], [acceptAccessRecommendation], [keepAccess]]
    example: {from: removeAccess, to: keepAccess}
  - type: azuread_access_package_assignment_policy
    attribute: [backup, alternative_approval_enabled]
    means: unknown
    example: {from: false, to: true}
