settings:
  - attribute: [encrypted, storage_encrypted, at_rest_encryption_enabled, transit_encryption_enabled, https_only]
    means: encryption
    safe: on
    example: {from: true, to: false}
  - attribute: backup_retention_period
    means: backups
    safe: on
    example: {from: 7, to: 0}
  - attribute: [versioning.enabled, versioning_enabled]
    means: versioning
    safe: on
    example: {from: true, to: false}
  - attribute: [point_in_time_recovery.enabled, backup_configuration.enabled]
    means: backups
    safe: on
    example: {from: true, to: false}
  - attribute: [deletion_protection, deletion_protection_enabled, enable_deletion_protection, delete_protection,
                disable_api_termination, termination_protection, purge_protection_enabled]
    means: deletion-guard
    safe: on
    example: {from: true, to: false}
  - attribute: [force_destroy, force_delete, skip_final_snapshot]
    means: deletion-guard
    safe: off
    example: {from: false, to: true}
  - attribute: deletion_policy
    means: deletion-guard
    safe: on
    example: {from: PREVENT, to: DELETE}
  - attribute: [retention_in_days, retention_days, retention_period, backup_retention_period]
    means: retention
    safe: higher
    example: {from: 30, to: 7}
  - attribute: [Sid, .timeouts.*, tag_specifications.resource_type]
    means: cosmetic
    example: {from: web, to: shop}
  - attribute: [.name, .label]
    means: name
    example: {from: Web, to: Web shop}
  # These are known by an ID, and their name is a heading.
  - type: ["*hook", "*_token", "*_api_key", "*_ssh_key", "*_deploy_key", "*_ruleset", "*_budget", "*_contact_method", "pagerduty_*",
           "okta_app_*", "auth0_client", "hcloud_*", "linode_*", "gitlab_project", "sentry_project", "aws_api_gateway_*",
           "aws_apigatewayv2_*"]
    attribute: [.name, .label]
    means: cosmetic
    example: {from: web, to: shop}
  # Tokens, policies and routes refer to these by name, however it is spelt.
  - type: ["*_alias", "*_role", "*_claim", "*_scope", "*_user_group", "*_identity_group", okta_group, databricks_group, "*_variable",
           "*_header", "*_status_check", grafana_contact_point, grafana_mute_timing, grafana_data_source]
    attribute: .name
    means: unknown
    example: {from: Site engineers, to: All staff}
  - type: [databricks_group, "*_scim_group"]
    attribute: .display_name
    means: unknown
    example: {from: Site engineers, to: All staff}
  - attribute: [.tags.*, .tags_all.*, .tag.*, tag_specifications.tags.*, volume_tags.*, .labels.*, .effective_labels.*, .terraform_labels.*,
                user_labels.*, resource_labels.*, .custom_tags.*, .freeform_tags.*]
    means: tag
    example: {from: web, to: shop}
  # On these a list of tags only helps to search.
  - type: ["datadog_*", "launchdarkly_*", "linode_*", "proxmox_*", "cloudflare_*record", "*_flag", "*_repository", "*_project"]
    attribute: .tags
    means: cosmetic
    example: {from: [web], to: [web, shop]}
  # Each key is a claim that a login must have, even if it is called groups or roles.
  - attribute: bound_attributes.*
    means: scope
    safe: narrower
    example: {from: sre, to: "*"}
  - attribute: ttl_config
    means: expiry
    example: {from: [], to: [{}]}
  # At another hour these take capacity away when it is needed.
  - type: ["*scaling_schedule", "*_scheduled_action", "*_freeze_period"]
    attribute: [.recurrence, .schedule, .time_zone, .timezone, .freeze_start, .freeze_end]
    means: unknown
    example: {from: "0 22 * * *", to: "0 10 * * *"}
  - attribute: publicly_accessible
    means: exposure
    safe: off
    example: {from: false, to: true}
  - attribute: [acl, predefined_acl]
    means: exposure
    unsafe: public*
    example: {from: private, to: public-read}
  - attribute: [.etag, .modified_on, .modified_at, .updated_at, .update_time, .last_modified, .last_modified_time, .last_updated]
    means: cosmetic
    example: {from: a, to: b}
  - attribute: .custom_metadata.*
    means: cosmetic
    example: {from: sales, to: support}
  - attribute: publicly_accessible
    means: endpoint
    safe: off
    example: {from: false, to: true}
  - attribute: [max_open_connections, max_idle_connections, max_connection_lifetime, pool_size]
    means: tuning
    example: {from: 4, to: 8}
  - type: "*_table"
    attribute: [column.name, columns.name]
    means: part
    safe: more
    example: {from: vat, to: null}
  - type: ["*_record", "*_record_set", "*_recordset*", "*_rrset", "*_domain_entry"]
    attribute: ttl
    means: cosmetic
    example: {from: 3600, to: 60}
  - type: ["*_record", "*_record_set", "*_recordset*", "*_rrset", "*_domain_entry"]
    attribute: name
    means: unknown
    example: {from: www, to: ww}
  - attribute: cleanup.policy
    means: deletion-guard
    order: [[compact], [delete]]
    example: {from: compact, to: delete}
