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
