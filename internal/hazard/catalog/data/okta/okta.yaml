types:
  - type: [okta_app_signon_policy*, okta_app_access_policy_assignment, okta_policy_mfa, okta_policy_mfa_default, okta_policy_signon,
           okta_policy_rule_mfa, okta_policy_rule_signon, okta_policy_device_assurance_*, okta_authenticator, okta_factor]
    class: guard
    guards: authentication
  - type: [okta_policy_password, okta_policy_password_default, okta_policy_rule_password, okta_captcha*]
    class: guard
    guards: hardening
  - type: [okta_threat_insight_settings, okta_behavior]
    class: guard
    guards: detection
  - type: okta_log_stream
    class: guard
    guards: audit
    traits: [joins]
  - type: [okta_admin_role_*, okta_app_oauth, okta_app_saml, okta_app_swa, okta_app_basic_auth, okta_app_auto_login, okta_app_user,
           okta_app_group_assignment, okta_app_group_assignments, okta_app_oauth_*, okta_auth_server*, okta_group, okta_group_memberships,
           okta_group_role, okta_group_rule, okta_idp_*, okta_network_zone, okta_resource_set, okta_trusted_origin, okta_user,
           okta_user_admin_roles, okta_user_group_memberships]
    class: access
  - type: [okta_event_hook, okta_inline_hook]
    class: traffic
    traits: [joins]
  - type: [okta_*_schema_property, okta_user_type, okta_profile_mapping]
    class: config
  - type: [okta_app_bookmark, okta_brand, okta_theme, okta_email_customization, okta_template_sms]
    class: cosmetic
  - type: [okta_group_memberships, okta_app_group_assignments, okta_app_oauth_*redirect_uri]
    traits: [membership]

settings:
  - type: [okta_*_rule, okta_policy_rule_signon]
    attribute: mfa_required
    means: authentication
    safe: on
    example: {from: true, to: false}
  - type: okta_app_signon_policy_rule
    attribute: factor_mode
    means: authentication
    order: [["2FA"], ["1FA"]]
    example: {from: "2FA", to: "1FA"}
  - type: [okta_app_signon_policy_rule, okta_policy_rule_signon]
    attribute: .access
    means: restriction
    order: [[DENY], [CHALLENGE], [ALLOW]]
    example: {from: DENY, to: ALLOW}
  - type: [okta_app_signon_policy_rule, okta_policy_rule_signon]
    attribute: network_connection
    means: restriction
    order: [[ZONE, ON_NETWORK], [ANYWHERE]]
    example: {from: ZONE, to: ANYWHERE}
  - type: okta_app_signon_policy_rule
    attribute: [device_is_managed, device_is_registered]
    means: restriction
    safe: on
    example: {from: true, to: false}
  - type: [okta_policy_rule_signon, okta_auth_server_policy_rule]
    attribute: [session_idle, session_lifetime, mfa_lifetime, access_token_lifetime_minutes, refresh_token_lifetime_minutes]
    means: hardening
    safe: lower
    example: {from: 120, to: 43200}
  - type: okta_policy_rule_signon
    attribute: [mfa_remember_device, session_persistent]
    means: hardening
    safe: off
    example: {from: false, to: true}
  - type: okta_policy_password*
    attribute: [password_min_length, password_min_lowercase, password_min_uppercase, password_min_number, password_min_symbol,
                password_history_count]
    means: hardening
    safe: higher
    example: {from: 14, to: 8}
  - type: okta_policy_password*
    attribute: [password_dictionary_lookup, password_exclude_username, password_exclude_first_name, password_exclude_last_name]
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: okta_policy_password*
    ends: [lockout attempts, max age days]
    means: hardening
    unsafe: "0"
    example: {at: okta_policy_password.password_max_lockout_attempts, from: 10, to: 0}
  - type: okta_policy_password*
    ends: [lockout attempts, max age days]
    means: hardening
    safe: lower
    example: {at: okta_policy_password.password_max_lockout_attempts, from: 10, to: 100}
  - type: okta_threat_insight_settings
    attribute: action
    means: detection
    order: [[block], [audit], [none]]
    example: {from: block, to: none}
  - type: okta_app_oauth
    attribute: token_endpoint_auth_method
    means: authentication
    unsafe: none
    usual: true
    example: {from: client_secret_basic, to: none}
  - type: okta_app_oauth
    attribute: wildcard_redirect
    means: hardening
    order: [[DISABLED], [SUBDOMAIN]]
    example: {from: DISABLED, to: SUBDOMAIN}
  - type: okta_app_oauth
    attribute: refresh_token_rotation
    means: hardening
    order: [[ROTATE], [STATIC]]
    example: {from: ROTATE, to: STATIC}
  - type: okta_app_*
    attribute: [hide_ios, hide_web, auto_submit_toolbar]
    means: tuning
    example: {from: false, to: true}
  - type: [okta_group_role, okta_user_admin_roles]
    attribute: [role_type, admin_roles]
    means: administration
    unsafe: [super_admin, org_admin]
    example: {from: HELP_DESK_ADMIN, to: SUPER_ADMIN}
  - type: okta_user
    attribute: [middle_name, honorific_prefix, honorific_suffix, preferred_language, profile_url, street_address, postal_address,
                zip_code]
    means: cosmetic
    example: {from: Shop, to: Web shop}
  - type: okta_user
    attribute: [.email, second_email, mobile_phone]
    means: recipient
    example: {from: "ana@example.com", to: "ana@example.org"}
  - type: okta_user
    attribute: .status
    means: credential
    order: [[DEPROVISIONED, SUSPENDED], [ACTIVE]]
    example: {from: SUSPENDED, to: ACTIVE}
  - type: okta_app_*
    attribute: [client_uri, policy_uri, tos_uri, app_links_json]
    means: cosmetic
    example: {from: "https://a.example.com", to: "https://b.example.org"}
  - type: okta_app_oauth
    attribute: pkce_required
    means: authentication
    safe: on
    example: {from: true, to: false}
  - type: okta_app_oauth
    attribute: grant_types
    means: hardening
    unsafe: [implicit, password]
    example: {from: [authorization_code], to: [authorization_code, password]}
  - type: okta_app_oauth_api_scope
    attribute: .scopes
    means: administration
    unsafe: okta.*.manage
    example: {from: [okta.users.read], to: [okta.users.read, okta.users.manage]}
  - type: okta_app_oauth_api_scope
    attribute: .scopes
    means: privilege
    safe: fewer
    example: {from: [okta.users.read], to: [okta.users.read, okta.logs.read]}
  - type: okta_app_*
    attribute: [implicit_assignment, accessibility_self_service]
    means: privilege
    safe: off
    example: {from: false, to: true}
  - type: [okta_app_saml, okta_idp_*]
    attribute: [sso_url, .destination, .recipient, acs_endpoints, jwks_url, token_url, authorization_url]
    means: recipient
    example: {from: "https://a.example.com", to: "https://b.example.org"}
  - type: okta_app_saml
    attribute: [response_signed, assertion_signed, honor_force_authn]
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: okta_network_zone
    attribute: [.gateways, .proxies]
    means: allow-list
    safe: fewer
    example: {from: ["203.0.113.0/24"], to: ["203.0.113.0/24", "198.51.100.0/24"]}
  - type: okta_network_zone
    attribute: [.gateways, .proxies]
    means: hardening
    unsafe: ["*/0", "*/1", "*/2", "*/3", "*/4", "0.0.0.0-*"]
    example: {from: ["203.0.113.0/24"], to: ["203.0.113.0/24", "0.0.0.0/1"]}
  - type: okta_group_rule
    attribute: group_assignments
    means: privilege
    safe: fewer
    example: {from: [staff], to: [staff, finance]}
  - type: okta_group_role
    attribute: [target_group_list, target_app_list]
    means: scope
    safe: narrower
    example: {from: [support], to: []}
  - type: okta_policy_mfa*
    attribute: [okta_verify.enroll, okta_otp.enroll, fido_webauthn.enroll, webauthn.enroll, google_otp.enroll]
    means: authentication
    order: [[REQUIRED], [OPTIONAL], [NOT_ALLOWED]]
    example: {from: REQUIRED, to: OPTIONAL}
  - type: okta_*_hook
    attribute: channel.uri
    means: recipient
    example: {from: "https://a.example.com", to: "https://b.example.org"}
  - type: okta_idp_*
    attribute: account_link_action
    means: authentication
    order: [[DISABLED], [AUTO]]
    example: {from: DISABLED, to: AUTO}
  - type: okta_policy_rule_signon
    attribute: mfa_prompt
    means: hardening
    order: [[ALWAYS], [SESSION], [DEVICE]]
    example: {from: ALWAYS, to: DEVICE}
