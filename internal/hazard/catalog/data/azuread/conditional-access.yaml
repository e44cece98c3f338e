types:
  # A new policy can lock everyone out, so it counts as a limit.
  - type: azuread_conditional_access_policy
    class: guard
    guards: boundary
  - type: azuread_authentication_strength_policy
    class: guard
    guards: authentication
  - type: azuread_named_location
    class: guard
    guards: restriction

settings:
  - type: azuread_conditional_access_policy
    attribute: .state
    means: authentication
    order: [[enabled], [enabledForReportingButNotEnforced], [disabled]]
    example: {from: enabled, to: disabled}
  - type: azuread_conditional_access_policy
    attribute: [included_users, included_groups, included_roles, included_applications, included_user_actions, included_platforms,
                included_locations, included_service_principals, client_app_types, built_in_controls, authentication_strength_policy_id]
    means: authentication
    safe: more
    example: {from: [browser, other], to: [browser]}
  - type: azuread_conditional_access_policy
    attribute: [included_users, included_applications]
    means: authentication
    order: [[All], [Office365], [None]]
    example: {from: All, to: None}
  - type: azuread_conditional_access_policy
    attribute: [excluded_users, excluded_groups, excluded_roles, excluded_applications, excluded_platforms, excluded_locations,
                excluded_service_principals]
    means: authentication
    safe: fewer
    usual: true
    example: {from: [5f1c0d2e], to: [5f1c0d2e, 9b7a41c3]}
  - type: azuread_conditional_access_policy
    attribute: grant_controls.operator
    means: authentication
    order: [[AND], [OR]]
    example: {from: AND, to: OR}
  - type: azuread_conditional_access_policy
    attribute: built_in_controls
    means: authentication
    order: [[block], [mfa], [compliantDevice, domainJoinedDevice, approvedApplication, compliantApplication]]
    example: {from: block, to: compliantDevice}
  # Under the usual operator OR, each of these is a way round the second factor.
  - type: azuread_conditional_access_policy
    attribute: built_in_controls
    means: restriction
    unsafe: [compliantdevice, domainjoineddevice, approvedapplication, compliantapplication]
    example: {from: [mfa], to: [mfa, compliantDevice]}
  - type: azuread_conditional_access_policy
    attribute: sign_in_frequency
    means: hardening
    safe: lower
    example: {from: 4, to: 24}
  - type: azuread_conditional_access_policy
    attribute: [sign_in_frequency_period, sign_in_frequency_interval, persistent_browser_mode]
    means: hardening
    order: [[hours, everyTime, never], [days, timeBased, always]]
    example: {from: hours, to: days}
  - type: azuread_authentication_strength_policy
    attribute: allowed_combinations
    means: authentication
    safe: fewer
    usual: true
    example: {from: [fido2], to: [fido2, sms]}
  - type: azuread_named_location
    attribute: ip.trusted
    means: allow-list
    safe: off
    example: {from: false, to: true}
  # Only the policies that name a location say whether it is let in or kept out.
  - type: azuread_named_location
    attribute: [ip_ranges, countries_and_regions]
    means: unknown
    example: {from: [203.0.113.0/24], to: [203.0.0.0/16]}
  - type: azuread_conditional_access_policy
    attribute: grant_controls.custom_authentication_factors
    means: authentication
    safe: more
    example: {from: [duo], to: []}
  - type: azuread_named_location
    attribute: include_unknown_countries_and_regions
    means: allow-list
    safe: off
    example: {from: false, to: true}
