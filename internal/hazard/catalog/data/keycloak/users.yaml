types:
  - type: [keycloak_user, keycloak_user_groups, keycloak_user_roles, keycloak_users_permissions, keycloak_group, keycloak_group_*,
           keycloak_default_groups, keycloak_default_roles, keycloak_role, keycloak_organization]
    class: access
  - type: [keycloak_group_roles, keycloak_default_groups]
    traits: [membership]

settings:
  - type: keycloak_user
    attribute: .enabled
    means: credential
    safe: off
    usual: true
    example: {from: false, to: true}
  - type: keycloak_user
    attribute: required_actions
    means: restriction
    safe: more
    example: {from: [CONFIGURE_TOTP], to: []}
  - type: keycloak_user
    attribute: email_verified
    means: unknown
    example: {from: false, to: true}
  # A group's or a role's name is what tokens carry.
  - type: [keycloak_group, keycloak_role]
    attribute: .name
    means: unknown
    example: {from: staff, to: admins}
