types:
  - type: keycloak_realm
    class: data
    traits: [container]
  - type: keycloak_realm_events
    class: guard
    guards: audit
  - type: keycloak_authentication_*
    class: guard
    guards: authentication
  - type: [keycloak_required_action, keycloak_realm_client_policy_*]
    class: guard
    guards: restriction
  - type: [keycloak_realm_keystore_*, keycloak_realm_user_profile, keycloak_realm_*_client_scopes]
    class: access
  - type: keycloak_realm_localization
    class: cosmetic

settings:
  - type: keycloak_realm
    attribute: ssl_required
    means: encryption
    order: [[all], [external], [none]]
    example: {from: all, to: none}
  - type: keycloak_realm
    attribute: [verify_email, revoke_refresh_token, offline_session_max_lifespan_enabled]
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: keycloak_realm
    attribute: registration_allowed
    means: authentication
    safe: off
    usual: true
    example: {from: false, to: true}
  - type: keycloak_realm
    attribute: [duplicate_emails_allowed, edit_username_allowed, reset_password_allowed, user_managed_access]
    means: restriction
    safe: off
    example: {from: false, to: true}
  - type: keycloak_realm
    attribute: [refresh_token_max_reuse, look_ahead_window]
    means: hardening
    safe: lower
    example: {from: 3, to: 30}
  - type: keycloak_realm
    attribute: otp_policy.digits
    means: hardening
    safe: higher
    example: {from: 8, to: 6}
  - type: keycloak_realm
    ends: [wait seconds, increment seconds, reset time seconds, check milli seconds]
    means: hardening
    safe: higher
    example: {at: keycloak_realm.max_failure_wait_seconds, from: 900, to: 5}
  - type: keycloak_realm
    attribute: user_verification_requirement
    means: authentication
    order: [[required], [preferred], [discouraged]]
    example: {from: required, to: discouraged}
  - type: keycloak_realm
    attribute: [internationalization.*, from_display_name, reply_to_display_name]
    means: cosmetic
    example: {from: en, to: de}
  - type: keycloak_realm
    attribute: smtp_server.host
    means: recipient
    example: {from: smtp.example.com, to: smtp.example.org}
  - type: keycloak_realm
    attribute: [allow_utf8, login_with_email_allowed, admin_permissions_enabled]
    means: unknown
    example: {from: false, to: true}
  - type: keycloak_realm_events
    attribute: [events_enabled, admin_events_enabled, admin_events_details_enabled]
    means: audit
    safe: on
    example: {from: true, to: false}
  - type: keycloak_realm_events
    attribute: events_listeners
    means: audit
    safe: more
    example: {from: [jboss-logging], to: []}
  - type: keycloak_realm_events
    attribute: events_expiration
    means: retention-or-forever
    safe: higher
    example: {from: 7776000, to: 3600}
  - type: [keycloak_authentication_execution, keycloak_authentication_subflow]
    attribute: requirement
    means: authentication
    order: [[REQUIRED], [CONDITIONAL, ALTERNATIVE], [DISABLED]]
    example: {from: REQUIRED, to: DISABLED}
  - type: keycloak_realm
    attribute: password_policy
    means: hardening
    safe: more
    parts: '\w+\('
    example: {from: length(12) and digits(1), to: length(12)}
  - type: [keycloak_realm, keycloak_realm_user_profile]
    attribute: [relying_party_entity_name, display_header, display_description, attribute.group]
    means: cosmetic
    example: {from: Shop, to: Web shop}
  - type: keycloak_realm
    attribute: [headers.content_security_policy, headers.strict_transport_security, headers.x_frame_options,
                headers.x_content_type_options]
    means: hardening
    safe: more
    example: {from: SAMEORIGIN, to: null}
  # The built-in flows ask for no second factor of their own.
  - type: [keycloak_realm, keycloak_authentication_bindings]
    attribute: [browser_flow, direct_grant_flow]
    means: authentication
    unsafe: [browser, direct grant]
    usual: true
    example: {from: staff-with-otp, to: browser}
  - type: keycloak_realm_user_profile
    attribute: unmanaged_attribute_policy
    means: privilege
    order: [[DISABLED], [ADMIN_VIEW], [ADMIN_EDIT], [ENABLED]]
    example: {from: DISABLED, to: ENABLED}
  - type: keycloak_realm_user_profile
    attribute: [permissions.edit, permissions.view]
    means: privilege
    safe: fewer
    example: {from: [admin], to: [admin, user]}
