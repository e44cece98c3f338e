types:
  # With an auth method go all its roles and tokens.
  - type: [vault_auth_backend, vault_jwt_auth_backend, vault_ldap_auth_backend, vault_github_auth_backend, vault_okta_auth_backend]
    class: data
    traits: [container]
  - type: [vault_*_auth_backend, vault_*_auth_backend_*, vault_github_team, vault_github_user, vault_identity_entity*,
           vault_identity_group*, vault_identity_oidc*, vault_sys_config_cors]
    class: access
  - type: vault_policy
    class: access
    traits: [grant]
  - type: [vault_token, vault_approle_auth_backend_role_secret_id]
    class: access
    traits: [secret, generated-secret]
  - type: [vault_identity_mfa_*, vault_mfa_*]
    class: guard
    guards: authentication
  - type: [vault_egp_policy, vault_rgp_policy]
    class: guard
    guards: boundary
  - type: [vault_password_policy, vault_rotation_policy]
    class: guard
    guards: hardening
  - type: vault_identity_entity
    traits: [starts-empty]
  - type: [vault_identity_group_member_*, vault_identity_group_alias, vault_identity_entity_alias, vault_identity_*_policies,
           vault_github_team, vault_*_auth_backend_group]
    traits: [membership]

settings:
  # 0 stands for no limit, or for the server's longest. By words, so that the first entry that fits decides.
  - ends: [token ttl, max ttl, secret id ttl, num uses, lease ttl seconds, default ttl, sts ttl]
    means: hardening
    unsafe: "0"
    example: {at: vault_approle_auth_backend_role.secret_id_ttl, from: 3600, to: 0}
  - ends: [ttl, num uses, lease ttl seconds, leeway]
    means: hardening
    safe: lower
    example: {at: vault_approle_auth_backend_role.secret_id_num_uses, from: 1, to: 100}
  - attribute: [token_period, .period]
    means: hardening
    safe: off
    example: {from: 0, to: 86400}
  - attribute: [bound_claims.*, secret_id_bound_cidrs, token_bound_cidrs]
    means: scope
    safe: narrower
    example: {from: acme/shop, to: acme/*}
  - attribute: bound_claims_type
    means: restriction
    order: [[string], [glob]]
    example: {from: string, to: glob}
  - attribute: [member_entity_ids, member_group_ids, entity_ids, policy_arns, role_arns, allowed_policies_glob]
    means: privilege
    safe: fewer
    example: {from: [readers], to: [readers, writers]}
  - attribute: policy_arns
    means: administration
    unsafe: ["*/administratoraccess", "*/iamfullaccess"]
    example: {from: [], to: ["arn:aws:iam::aws:policy/AdministratorAccess"]}
  - attribute: [bind_secret_id, deny_null_bind]
    means: authentication
    safe: on
    example: {from: true, to: false}
  - attribute: [disable_iss_validation, ocsp_fail_open, verbose_oidc_logging]
    means: hardening
    safe: off
    example: {from: false, to: true}
  - attribute: ocsp_enabled
    means: hardening
    safe: on
    example: {from: true, to: false}
  - attribute: [oidc_discovery_url, jwks_url, kubernetes_host]
    means: destination
    example: {from: "https://login.example.com", to: "https://login.example.org"}
  - attribute: listing_visibility
    means: restriction
    order: [[hidden], [unauth]]
    example: {from: hidden, to: unauth}
  - attribute: [anonymous_group_search, token_no_default_policy, no_default_policy, disable_local_ca_jwt, use_token_groups,
                disable_bound_claims_parsing, skip_import_rotation, tls_max_version]
    means: unknown
    example: {from: false, to: true}
  - attribute: disable_remount
    means: tuning
    example: {from: false, to: true}
  - type: vault_identity_entity
    attribute: disabled
    means: credential
    safe: on
    example: {from: true, to: false}
  - type: [vault_egp_policy, vault_rgp_policy]
    attribute: enforcement_level
    means: boundary
    order: [[hard-mandatory], [soft-mandatory], [advisory]]
    example: {from: hard-mandatory, to: advisory}
  - type: vault_identity_mfa_login_enforcement
    attribute: [auth_method_accessors, auth_method_types, identity_entity_ids, identity_group_ids]
    means: authentication
    safe: more
    example: {from: [userpass, ldap], to: [ldap]}
  - type: [vault_identity_entity, vault_identity_group]
    attribute: .metadata.*
    means: tag
    example: {from: {owner: ana}, to: {owner: ben}}
  - type: vault_kubernetes_auth_backend_role
    attribute: .audience
    means: authentication
    safe: more
    example: {from: vault, to: null}
  - type: vault_jwt_auth_backend
    attribute: bound_issuer
    means: authentication
    safe: more
    example: {from: "https://id.example.com", to: null}
  - type: [vault_github_auth_backend, vault_okta_auth_backend]
    attribute: .organization
    means: authentication
    safe: same
    example: {from: acme, to: other}
  - type: vault_token_auth_backend_role
    attribute: [disallowed_policies, disallowed_policies_glob]
    means: boundary
    safe: more
    example: {from: [admin], to: []}
  - type: vault_okta_auth_backend
    attribute: bypass_okta_mfa
    means: authentication
    safe: off
    example: {from: false, to: true}
