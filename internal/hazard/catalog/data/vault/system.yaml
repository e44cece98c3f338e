types:
  - type: [vault_audit, vault_audit_request_header]
    class: guard
    guards: audit
  - type: vault_raft_snapshot_agent_config
    class: guard
    guards: backups
  - type: vault_quota_*
    class: guard
    guards: restriction
  - type: [vault_raft_autopilot, vault_plugin_pinned_version]
    class: config
  - type: vault_config_ui_custom_message
    class: cosmetic

settings:
  # These write secrets to the audit log in the clear.
  - type: vault_audit
    words: log raw
    means: encryption
    safe: off
    example: {at: vault_audit.options.log_raw, from: "false", to: "true"}
  - type: [vault_audit, vault_audit_request_header]
    words: hmac
    means: hardening
    safe: on
    example: {at: vault_audit.options.hmac_accessor, from: true, to: false}
  - attribute: [audit_non_hmac_request_keys, audit_non_hmac_response_keys]
    means: hardening
    safe: fewer
    example: {from: [], to: [password]}
  - type: vault_quota_*
    attribute: [.rate, max_leases]
    means: restriction
    safe: lower
    example: {from: 100, to: 100000}
  - type: vault_raft_snapshot_agent_config
    attribute: interval_seconds
    means: backups
    safe: lower
    example: {from: 3600, to: 604800}
  - type: vault_raft_snapshot_agent_config
    attribute: [aws_s3_bucket, aws_s3_endpoint, google_gcs_bucket, azure_account_name, azure_container_name]
    means: recipient
    example: {from: backups, to: other}
  - type: vault_audit
    attribute: options.file_path
    means: audit
    unsafe: [discard, "/dev/null"]
    example: {from: "/var/log/vault.log", to: discard}
