types:
  - type: [cloudflare_access_application, cloudflare_zero_trust_access_application]
    class: guard
    guards: authentication
  - type: [cloudflare_access_policy, cloudflare_zero_trust_access_policy, cloudflare_access_group, cloudflare_zero_trust_access_group,
           cloudflare_access_identity_provider, cloudflare_zero_trust_access_identity_provider, cloudflare_access_organization,
           cloudflare_zero_trust_access_organization, cloudflare_zero_trust_organization, cloudflare_account_member,
           cloudflare_user_group*]
    class: access
  - type: [cloudflare_access_service_token, cloudflare_zero_trust_access_service_token, cloudflare_api_token, cloudflare_account_token]
    class: access
    traits: [secret, generated-secret]
  - type: cloudflare_account
    class: data
    traits: [container]
  - type: [cloudflare_teams_rule, cloudflare_teams_list, cloudflare_zero_trust_gateway_policy, cloudflare_zero_trust_list,
           cloudflare_device_posture_rule, cloudflare_zero_trust_device_posture_rule]
    class: guard
    guards: restriction
  - type: [cloudflare_teams_account, cloudflare_zero_trust_gateway_settings, cloudflare_dlp_profile, cloudflare_zero_trust_dlp_*profile]
    class: guard
    guards: detection
  - type: cloudflare_zero_trust_gateway_logging
    class: guard
    guards: logging
  - type: [cloudflare_access_custom_page, cloudflare_zero_trust_access_custom_page, cloudflare_access_tag,
           cloudflare_zero_trust_access_tag]
    class: cosmetic
  - type: cloudflare_account_member
    traits: [membership]

settings:
  - type: [cloudflare_*access_policy, cloudflare_*access_application]
    attribute: decision
    means: exposure
    unsafe: bypass
    example: {from: allow, to: bypass}
  - type: [cloudflare_*access_policy, cloudflare_*access_application]
    attribute: decision
    means: privilege
    order: [[deny], [allow], [non_identity]]
    example: {from: deny, to: non_identity}
  # Provider 5's paths are left out. Its `everyone = {}` looks like no value, so a rule that is opened would seem to allow less.
  - type: [cloudflare_*access_policy, cloudflare_*access_group]
    attribute: [.include, include.email, include.email_domain, include.email_list, include.group, include.ip, include.ip_list,
                include.geo, include.service_token]
    means: allow-list
    safe: fewer
    example: {from: [example.com], to: [example.com, example.org]}
  # A new policy for everyone is often one that denies.
  - type: [cloudflare_*access_policy, cloudflare_*access_group, cloudflare_*access_application]
    attribute: include.everyone
    means: exposure
    safe: off
    usual: true
    example: {from: false, to: true}
  - type: [cloudflare_*access_policy, cloudflare_*access_group]
    attribute: include.any_valid_service_token
    means: privilege
    safe: off
    example: {from: false, to: true}
  - type: [cloudflare_*access_policy, cloudflare_*access_group, cloudflare_*access_application]
    attribute: [require.*, exclude.*]
    means: restriction
    safe: more
    example: {from: [mfa], to: []}
  - type: [cloudflare_*access_policy, cloudflare_*access_application]
    attribute: mfa_disabled
    means: authentication
    safe: off
    example: {from: false, to: true}
  - type: cloudflare_*access_application
    attribute: [enable_binding_cookie, http_only_cookie_attribute]
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: cloudflare_*access_application
    attribute: [allow_all_origins, options_preflight_bypass, allow_iframe]
    means: restriction
    safe: off
    example: {from: false, to: true}
  - type: cloudflare_*access_application
    attribute: [app_launcher_visible, auto_redirect_to_identity, skip_interstitial, skip_app_launcher_login_page]
    means: tuning
    example: {from: false, to: true}
  - type: [cloudflare_*access_application, cloudflare_*_organization]
    attribute: [custom_deny_message, footer_links.*, landing_page_design.*, login_design.*]
    means: cosmetic
    example: {from: Welcome, to: Sign in}
  - type: cloudflare_account
    attribute: enforce_twofactor
    means: authentication
    safe: on
    example: {from: true, to: false}
  - type: [cloudflare_api_token, cloudflare_account_token]
    attribute: [permission_groups, permission_groups.id]
    means: privilege
    safe: fewer
    example: {from: [dns-read], to: [dns-read, dns-write]}
  - type: [cloudflare_api_token, cloudflare_account_token]
    attribute: request_ip.in
    means: scope
    safe: narrower
    example: {from: [203.0.113.0/24], to: []}
  - type: [cloudflare_api_token, cloudflare_account_token]
    attribute: expires_on
    means: hardening
    safe: more
    example: {from: "2027-06-01T00:00:00Z", to: null}
  - type: [cloudflare_*access_policy, cloudflare_*access_group]
    attribute: [include.email_domain, include.email_domain.domain]
    means: authentication
    unsafe: [gmail.com, googlemail.com, outlook.com, hotmail.com, yahoo.com, icloud.com, proton.me, protonmail.com]
    example: {from: example.com, to: gmail.com}
  - type: cloudflare_*access_policy
    attribute: approval_required
    means: review
    safe: on
    example: {from: true, to: false}
  - type: cloudflare_*access_identity_provider
    attribute: [auth_url, token_url, certs_url, issuer_url, sso_target_url]
    means: recipient
    example: {from: "https://a.example.com", to: "https://b.example.org"}
  - type: [cloudflare_teams_rule, cloudflare_zero_trust_gateway_policy]
    attribute: [block_reason, block_page_reason, block_page_enabled, notification_settings.*]
    means: cosmetic
    example: {from: Shop, to: Web shop}
