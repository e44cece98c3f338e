types:
  - type: [vault_mount, vault_database_secrets_mount]
    class: data
  - type: vault_namespace
    class: data
    traits: [container]
  - type: [vault_transit_secret_backend_key, vault_keymgmt_key]
    class: data
    traits: [encryption-key]
  - type: [vault_generic_secret, vault_kv_secret, vault_kv_secret_v2]
    class: access
    traits: [secret]
  - type: [vault_*_secret_backend, vault_*_secret_backend_role, vault_*_secret_backend_static_role, vault_*_secret_role,
           vault_database_secret_backend_connection, vault_gcp_secret_*, vault_generic_endpoint, vault_pki_secret_backend_root_cert,
           vault_pki_secret_backend_key, vault_pki_secret_backend_issuer, vault_pki_secret_backend_config_ca,
           vault_pki_secret_backend_intermediate_*, vault_ssh_secret_backend_ca, vault_pki_secret_backend_config_acme,
           vault_pki_secret_backend_config_cmpv2, vault_pki_secret_backend_config_est, vault_pki_secret_backend_config_scep,
           vault_pki_secret_backend_config_issuers]
    class: access
  - type: [vault_secrets_sync_association, vault_secrets_sync_*_destination]
    class: traffic
    traits: [joins]
  - type: [vault_pki_secret_backend_config_cluster, vault_pki_secret_backend_config_urls, vault_pki_secret_backend_config_auto_tidy,
           vault_kv_secret_backend_v2, vault_transit_secret_cache_config]
    class: config

settings:
  - type: [vault_kv_secret_backend_v2, vault_kv_secret_v2]
    attribute: max_versions
    means: versioning
    safe: higher
    example: {from: 10, to: 1}
  - type: [vault_kv_secret_backend_v2, vault_kv_secret_v2]
    attribute: delete_version_after
    means: expiry
    example: {from: 0, to: 86400}
  - attribute: [delete_all_versions, deletion_allowed]
    means: deletion-guard
    safe: off
    example: {from: false, to: true}
  - attribute: [exportable, allow_plaintext_backup, disable_automated_rotation, allow_any_name, allow_glob_domains,
                allow_wildcard_certificates, allow_empty_principals, no_store]
    means: hardening
    safe: off
    example: {from: false, to: true}
  - attribute: [seal_wrap, enforce_hostnames, auto_rotate_period]
    means: hardening
    safe: on
    example: {from: 86400, to: 0}
  - attribute: permissions_boundary_arn
    means: boundary
    safe: more
    example: {from: "arn:aws:iam::111122223333:policy/limit", to: null}
  # Raising it makes what older versions encrypted unreadable.
  - type: vault_transit_secret_backend_key
    attribute: min_decryption_version
    means: key-enabled
    safe: lower
    example: {from: 1, to: 4}
  - type: vault_transit_secret_backend_key
    attribute: [min_encryption_version, convergent_encryption]
    means: unknown
    example: {from: 0, to: 4}
  - type: vault_pki_secret_backend_role
    attribute: [server_flag, client_flag, code_signing_flag, email_protection_flag]
    means: privilege
    safe: off
    example: {from: false, to: true}
  - type: vault_pki_secret_backend_crl_config
    attribute: [disable, ocsp_disable]
    means: hardening
    safe: off
    example: {from: false, to: true}
  - type: vault_ssh_secret_backend_role
    attribute: [allowed_users, allowed_extensions, allowed_domains]
    means: allow-list
    safe: fewer
    example: {from: deploy, to: "*"}
  - type: vault_kmip_secret_role
    words: operation
    means: privilege
    safe: off
    example: {at: vault_kmip_secret_role.operation_encrypt, from: false, to: true}
  - attribute: [force_no_cache, tidy_revocation_queue, tidy_move_legacy_ca_bundle, generate_signing_key, aws_s3_force_path_style,
                ignore_absent_fields, verbose_logging]
    means: unknown
    example: {from: false, to: true}
  - type: vault_transit_secret_cache_config
    attribute: size
    means: tuning
    example: {from: 500, to: 1000}
  - type: vault_database_secret_backend_role
    attribute: creation_statements
    means: administration
    unsafe: ["*_superuser*", "* superuser*", "* createrole*"]
    example: {from: [CREATE ROLE x LOGIN], to: [CREATE ROLE x LOGIN SUPERUSER]}
  - type: vault_pki_secret_backend_role
    attribute: [.country, .locality, .province, .postal_code, .street_address]
    means: cosmetic
    example: {from: Leeds, to: York}
  - type: [vault_pki_secret_backend_crl_config, vault_pki_secret_backend_config_auto_tidy]
    attribute: [auto_rebuild_grace_period, delta_rebuild_interval, enable_delta, interval_duration, pause_duration]
    means: tuning
    example: {from: 12h, to: 8h}
  - type: vault_ssh_secret_backend_role
    attribute: default_user
    means: administration
    unsafe: root
    example: {from: deploy, to: root}
  - type: vault_kv_secret_v2
    attribute: custom_metadata.data.*
    means: cosmetic
    example: {from: sales, to: support}
  - type: vault_kubernetes_secret_backend_role
    attribute: kubernetes_role_name
    means: administration
    unsafe: [cluster-admin, admin]
    example: {from: view, to: cluster-admin}
