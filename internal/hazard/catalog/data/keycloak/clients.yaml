types:
  - type: [keycloak_openid_*, keycloak_saml_*, keycloak_generic_*, keycloak_*_identity_provider, keycloak_*_mapper,
           keycloak_*_user_federation, keycloak_*_permission]
    class: access
  - type: [keycloak_*_client_scope, keycloak_openid_client_authorization_scope, keycloak_openid_full_name_protocol_mapper,
           keycloak_ldap_full_name_mapper, keycloak_profile_mapper]
    class: access
    traits: [starts-empty]
  - type: [keycloak_openid_client_service_account_*role, keycloak_*_client_default_scopes, keycloak_openid_client_optional_scopes]
    traits: [membership]
  - type: keycloak_*_user_attribute_protocol_mapper
    when: user_attribute
    is: [locale, zoneinfo, timezone, language, picture, nickname, firstName, lastName, middleName, theme]
    as: keycloak_profile_mapper
  - type: keycloak_*_user_property_protocol_mapper
    when: user_property
    is: [firstName, lastName]
    as: keycloak_profile_mapper

settings:
  - type: keycloak_openid_client
    attribute: access_type
    means: authentication
    order: [[CONFIDENTIAL, BEARER-ONLY], [PUBLIC]]
    usual: true
    example: {from: CONFIDENTIAL, to: PUBLIC}
  - type: keycloak_openid_client
    attribute: pkce_code_challenge_method
    means: hardening
    unsafe: plain
    example: {from: S256, to: plain}
  - type: keycloak_openid_client
    attribute: pkce_code_challenge_method
    means: hardening
    safe: on
    example: {from: S256, to: ""}
  - type: keycloak_openid_client
    attribute: [implicit_flow_enabled, direct_access_grants_enabled, oauth2_device_authorization_grant_enabled]
    means: hardening
    safe: off
    example: {from: false, to: true}
  - type: keycloak_*_client
    attribute: [full_scope_allowed, service_accounts_enabled, standard_token_exchange_enabled]
    means: privilege
    safe: off
    usual: true
    example: {from: false, to: true}
  - type: keycloak_*_client
    attribute: [valid_redirect_uris, valid_post_logout_redirect_uris, web_origins]
    means: allow-list
    safe: fewer
    example: {from: ["https://app.example.com/login"], to: ["https://app.example.com/login", "*"]}
  - type: keycloak_openid_client
    attribute: policy_enforcement_mode
    means: authentication
    order: [[ENFORCING], [PERMISSIVE], [DISABLED]]
    example: {from: ENFORCING, to: DISABLED}
  - type: [keycloak_saml_client, keycloak_*_identity_provider]
    attribute: [client_signature_required, validate_signature, want_assertions_signed]
    means: authentication
    safe: on
    example: {from: true, to: false}
  - attribute: [consent_screen_text, gui_order]
    means: cosmetic
    example: {from: Your profile, to: Your name and address}
  - attribute: [always_display_in_console, hide_on_login_page]
    means: tuning
    example: {from: false, to: true}
  - attribute: [trust_email, store_token, add_read_token_role_on_create]
    means: restriction
    safe: off
    example: {from: false, to: true}
  - attribute: [sign_assertions, sign_documents, want_authn_requests_signed]
    means: hardening
    safe: on
    example: {from: true, to: false}
  - attribute: exclude_issuer_from_auth_response
    means: hardening
    safe: off
    example: {from: false, to: true}
  - attribute: [authenticate_by_default, force_name_id_format, force_post_binding, force_authn, include_authn_statement,
                post_binding_authn_request, exclude_session_state_from_auth_response, attribute_force_default, ignore_missing_groups,
                use_kerberos_for_password_authentication]
    means: unknown
    example: {from: false, to: true}
  - attribute: [authorization_url, token_url, jwks_url, single_sign_on_service_url, connection_url, assertion_consumer_post_url,
                assertion_consumer_redirect_url]
    means: destination
    example: {from: "https://login.example.com", to: "https://login.example.org"}
  - type: keycloak_ldap_user_federation
    attribute: [batch_size_for_sync, connection_timeout, read_timeout]
    means: tuning
    example: {from: 1000, to: 500}
  # Users may edit their own profile, so a claim that is taken from it must not say who they are or what they may do.
  - type: keycloak_profile_mapper
    attribute: [claim_name, saml_attribute_name]
    means: privilege
    unsafe: ["*role*", "*group*", "*admin*", "*permission*", "*tenant*", "*scope*", "*email*", "*user*", "*id", sub, aud, acr, amr]
    example: {from: locale, to: roles}
  - type: [keycloak_openid_full_name_protocol_mapper, keycloak_profile_mapper]
    attribute: [add_to_id_token, add_to_access_token, add_to_userinfo]
    means: tuning
    example: {from: false, to: true}
  - type: [keycloak_*hardcoded_role*, keycloak_attribute_to_role_identity_provider_mapper, keycloak_openid_client_service_account_*role]
    attribute: .role
    means: administration
    unsafe: [admin, "*-admin", "*.admin", "*manage-users", "*manage-realm", "*manage-clients", "*impersonation"]
    example: {from: viewer, to: realm-management.realm-admin}
  - type: [keycloak_*_client, keycloak_*_client_scope]
    attribute: [display_on_consent_screen, oauth2_device_polling_interval]
    means: tuning
    example: {from: 5, to: 10}
  - type: keycloak_*_identity_provider
    attribute: post_broker_login_flow_alias
    means: authentication
    safe: more
    example: {from: otp, to: null}
  - type: keycloak_*_identity_provider
    attribute: link_only
    means: authentication
    safe: on
    example: {from: true, to: false}
  - type: keycloak_*_user_federation
    attribute: [changed_sync_period, full_sync_period, connection_pooling, pagination, eviction_day, eviction_hour, eviction_minute]
    means: tuning
    example: {from: 3600, to: 1800}
