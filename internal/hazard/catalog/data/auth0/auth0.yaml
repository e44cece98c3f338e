types:
  # A database connection holds its users.
  - type: auth0_connection
    class: data
  - type: auth0_attack_protection
    class: guard
    guards: detection
  - type: auth0_guardian
    class: guard
    guards: authentication
  - type: auth0_network_acl
    class: guard
    guards: restriction
  - type: auth0_log_stream
    class: guard
    guards: audit
    traits: [joins]
  - type: [auth0_client, auth0_client_credentials, auth0_client_grant, auth0_connection_client*, auth0_organization, auth0_organization_*,
           auth0_resource_server*, auth0_role, auth0_role_*, auth0_user, auth0_user_*, auth0_tenant, auth0_action, auth0_trigger_action*,
           auth0_rule, auth0_hook]
    class: access
  - type: [auth0_custom_domain*, auth0_email_provider]
    class: traffic
  - type: [auth0_branding, auth0_branding_theme, auth0_email_template, auth0_prompt_custom_text]
    class: cosmetic

settings:
  - type: auth0_guardian
    attribute: .policy
    means: authentication
    order: [[all-applications], [confidence-score], [never]]
    example: {from: all-applications, to: never}
  - type: auth0_attack_protection
    attribute: shields
    means: detection
    safe: more
    example: {from: [block, user_notification], to: [user_notification]}
  - type: auth0_attack_protection
    attribute: max_attempts
    means: detection
    safe: lower
    example: {from: 10, to: 100}
  - type: auth0_client
    attribute: [callbacks, allowed_logout_urls, allowed_origins, web_origins]
    means: allow-list
    safe: fewer
    example: {from: ["https://example.com"], to: ["https://example.com", "https://*.example.org"]}
  - type: auth0_client
    attribute: rotation_type
    means: hardening
    order: [[rotating], [non-rotating]]
    example: {from: rotating, to: non-rotating}
  - type: auth0_client
    attribute: expiration_type
    means: hardening
    order: [[expiring], [non-expiring]]
    example: {from: expiring, to: non-expiring}
  - type: auth0_client
    attribute: [infinite_token_lifetime, infinite_idle_token_lifetime]
    means: hardening
    safe: off
    example: {from: false, to: true}
  - type: auth0_client
    attribute: [sso, sso_disabled, cross_origin_auth]
    means: unknown
    example: {from: false, to: true}
  - type: auth0_client_credentials
    attribute: authentication_method
    means: authentication
    unsafe: none
    usual: true
    example: {from: client_secret_post, to: none}
  - type: auth0_connection
    attribute: disable_signup
    means: authentication
    safe: on
    example: {from: true, to: false}
  - type: auth0_connection
    attribute: password_policy
    means: hardening
    order: [[excellent], [good], [fair], [low], [none]]
    example: {from: excellent, to: none}
  - type: auth0_user
    attribute: blocked
    means: credential
    safe: on
    example: {from: true, to: false}
