types:
  - type: [null_resource, terraform_data, random_*, time_*, local_*, archive_*, template_*, cloudinit_*, tls_*cert*]
    class: inert
  - type: [random_password, random_bytes]
    traits: [secret, generated-secret]
  - type: [tls_private_key, "*_api_key", "*_api_token", "*_access_token"]
    class: access
    traits: [secret, generated-secret]
  - type: local_sensitive_file
    traits: [secret-file, local-file]
  - type: ["*_server", "*_droplet", "*_load_balancer", "*_loadbalancer"]
    class: traffic
  - type: "*_firewall_rule"
    class: traffic
    traits: [firewall]
  - type: [dns_*_record_set, dns_*_record]
    class: traffic
    traits: [dns-record]
  - type: local_file
    traits: [local-file]
  - type: ["*_team", "*_iam_group", "*_service_account", azuread_group, keycloak_group, okta_group, gitlab_group, vault_identity_group,
           azurerm_user_assigned_identity, aws_identitystore_group, aws_cognito_user_group, grafana_folder, keycloak_role,
           snowflake_account_role]
    traits: [starts-empty]
  - type: ["*_bucket_lifecycle", "*_lifecycle_policy", "*_lifecycle_configuration", "*_gc_policy"]
    traits: [expiry-policy]
  - type: ["*_member", "*_members", "*_membership", "*_memberships", "*_collaborator", "*_assignment", "*_mapper", "*_grant", "*_invitation",
           "*_team_repository", "*_user", "*_user_groups", "*_user_roles"]
    traits: [membership]
  - type: ["*_login_profile", "*_ssh_key", "*_sshkey", "*_gpg_key", "*_gpgkey"]
    traits: [membership]
  - type: [snowflake_role, "*_database_role", mysql_role]
    traits: [starts-empty]
  - type: ["*_detector", "*_detector_feature", "*_enabler", "*_analyzer", "*_standards_subscription", "*securityhub_account",
           "*macie*_account", "*_pricing", "*_monitoring_rule", "*_alert_rule_*", "*_security_alert_policy", "*_vulnerability_assessment",
           "*_scan_config", "*_scanning_configuration", "*_threat_protection", "*_defender", "*_organization_block", vault_password_policy]
    traits: [adds-safely]
  - type: [github_*_secret, "*_variable", "*_user_mapping", "*_data_source", "*_connector", "*_linked_service_*",
           "*_secret_backend_connection"]
    traits: [secret-copy]
  - type: ["*_mirror_session", "*_mirroring", "*_export_task", "*_data_export*", "*_transfer_job", "*_runner", "*_sink",
           "*_internet_gateway", "*_eip_association", "*_repository_pages", "*_replication_slot", "*_budget_action",
           "*_authentication_bindings",
           kubernetes_ingress, grafana_notification_policy]
    traits: [joins]
  - type: ["*_administrator", "*_aad_admin"]
    traits: [administers]
  - type: [auth0_organization, auth0_role, "*_client_scope", "*_consumer_group"]
    traits: [starts-empty]
  - type: ["*schedul*", "*cron*", "*trigger*", "*_rule", "*_job", "*_task", "*_mapping", "*_pipeline", "*_workflow", "*_pipe",
           "*_instance_state"]
    traits: [scheduled]
  - type: "*_state"
    traits: [sets-switch]
  # Conditions of policies, firewalls and load balancers go by any tag of these.
  - type: ["*_role", "*_user", "*_identity", "*_principal", "*_entity", "*_permission_set", hcloud_server]
    traits: [selected]
  - type: ["*cleanup*", "*_retention*", "*_purge*", "*_tidy", "*_ttl*", "*_override*", "*_default_version", "*_account_setting*",
           "*_service_setting", "*_network_settings", "*_command", "*machine_extension", "*scale_set_extension",
           "*_job_schedule", "*_job_step", "*_automation_rule", "*chaos*", "*_drain", "*_forwarder", "*_log_destination",
           "*_branch_default", "*_pinned_version", "*_remote_config", "*_connection_options", "*_request_payment_configuration",
           aws_redshiftdata_statement, azurerm_kusto_script, azurerm_advisor_suppression, "*_usage_limit"]
    traits: [overrides]
  # Their words say that they only group, watch or configure, but they appoint, trust, reorder or run something.
  - type: ["*_group_owner", "*_group_owners", "*_group_mapping", "*_profile_mapping", "*_role_team", "*_grant_*_role", "*_trusted_domains",
           "*_trusted_server", "*_init_script", "*_order", "*_data_filter", "*_variable_repositories", "*_variable_repository",
           "*_failover_group", "*_export_bucket", "*_workspace_conf", "*_object_parameter", mysql_global_variable]
    traits: [overrides]
  # One more server behind a balancer, or one more person in a team that only decides who is on call.
  - type: ["*_target_group_attachment", "*_elb_attachment", "*_lb_attachment", "*_backend_address_pool_address",
           "*_backend_address_pool_association", "*_instance_group_membership", "*_load_balancer_target", "*_lb_member*",
           "*_lb_pool_member", "*_lb_pool_attachment", google_compute_network_endpoint, pagerduty_team_membership,
           opsgenie_team_membership, datadog_team_membership, victorops_team_membership, squadcast_team_member]
    traits: [pool-member]
