types:
  - type: [azuread_directory_role_assignment, azuread_directory_role_eligibility_schedule_request]
    class: access
    traits: [grant]
  - type: azuread_administrative_unit
    class: access
  - type: azuread_user_flow_attribute
    class: config
  - type: [azuread_administrative_unit, azuread_access_package_catalog, azuread_access_package, azuread_application_registration,
           azuread_group_without_members]
    traits: [starts-empty]

settings:
  - attribute: account_enabled
    means: credential
    safe: off
    example: {from: false, to: true}
  - attribute: .owners
    means: administration
    safe: fewer
    usual: true
    example: {from: [5f1c0d2e], to: [5f1c0d2e, 9b7a41c3]}
  - type: azuread_user
    attribute: [disable_strong_password, disable_password_expiration]
    means: hardening
    safe: off
    example: {from: false, to: true}
  - type: azuread_user
    attribute: force_password_change
    means: tuning
    example: {from: false, to: true}
  - type: azuread_user
    attribute: [business_phones, fax_number, office_location, postal_code, preferred_language, street_address, city]
    means: cosmetic
    example: {from: Leeds, to: York}
  - attribute: [show_in_address_list, hide_from_address_lists, hide_from_outlook_clients, auto_subscribe_new_members]
    means: cosmetic
    example: {from: false, to: true}
  # A user's state is a part of an address.
  - type: azuread_user
    attribute: .state
    means: unknown
    example: {from: Active, to: Disabled}
  - type: [azuread_group, azuread_group_without_members]
    attribute: visibility
    means: allow-list
    order: [[HiddenMembership], [Private], [Public]]
    example: {from: HiddenMembership, to: Public}
  - type: [azuread_group, azuread_group_without_members]
    attribute: assignable_to_role
    means: privilege
    safe: off
    example: {from: false, to: true}
  - type: [azuread_group, azuread_group_without_members]
    attribute: external_senders_allowed
    means: allow-list
    safe: off
    example: {from: false, to: true}
  - type: [azuread_group, azuread_group_without_members]
    attribute: security_enabled
    means: unknown
    example: {from: false, to: true}
  - type: azuread_administrative_unit
    attribute: hidden_membership_enabled
    means: restriction
    safe: on
    example: {from: true, to: false}
  - type: azuread_custom_directory_role
    attribute: allowed_resource_actions
    means: privilege
    safe: fewer
    example: {from: [microsoft.directory/users/basic/read], to: [microsoft.directory/users/basic/read, microsoft.directory/users/delete]}
  - type: azuread_invitation
    attribute: user_type
    means: privilege
    order: [[Guest], [Member]]
    example: {from: Guest, to: Member}
  - type: azuread_user
    attribute: [.division, .employee_hire_date]
    means: cosmetic
    example: {from: Sales, to: Support}
  - type: [azuread_group, azuread_group_without_members]
    attribute: dynamic_membership.rule
    means: scope
    safe: narrower
    example: {from: 'user.department -eq "Ops" and user.userType -eq "Member"', to: 'user.department -eq "Ops"'}
