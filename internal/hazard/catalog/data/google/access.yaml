types:
  # The first pattern that fits gives the class, so these stand in the first file, before those of whole services.
  - type: [google_*_iam_member, google_*_iam_binding, google_*_iam_policy, google_*_iam_custom_role, google_service_account]
    class: access
    traits: [grant]
  - type: [google_project_iam_policy, google_folder_iam_policy, google_organization_iam_policy]
    traits: [whole-policy]
  - type: [google_project_iam_audit_config, google_folder_iam_audit_config, google_organization_iam_audit_config]
    class: guard
    guards: audit
  - type: [google_service_account_key, google_apikeys_key, google_iam_oauth_client_credential,
           google_iam_workforce_pool_provider_scim_token]
    class: access
    traits: [secret, generated-secret]
  - type: [google_iam_workforce_pool*, google_iam_workload_identity_pool*, google_iap_settings, google_iap_brand,
           google_identity_platform_tenant_*, google_project_default_service_accounts, google_workload_identity_service_agent,
           google_site_verification_owner, google_site_verification_web_resource, google_firebaserules_release,
           google_firebaserules_ruleset, google_firebase_app_check_*]
    class: access
  - type: google_project
    class: data
    traits: [container]
  - type: [google_identity_platform_tenant, google_active_directory_domain]
    class: data
  # Only an empty folder can be deleted, and what is in one inherits its grants. Tags decide the conditions of grants and policies.
  - type: [google_folder, google_tags_tag_value]
    class: access
  - type: google_resource_manager_lien
    class: guard
    guards: deletion-guard
  - type: [google_project_access_approval_settings, google_folder_access_approval_settings, google_organization_access_approval_settings]
    class: guard
    guards: review
  - type: [google_folder, google_tags_tag_key, google_tags_tag_value, google_iam_workload_identity_pool,
           google_iam_workload_identity_pool_namespace, google_iam_workforce_pool, google_cloud_identity_group,
           google_data_catalog_taxonomy, google_data_catalog_policy_tag, google_logging_log_view, google_storage_managed_folder,
           google_apigee_app_group, google_apigee_space, google_apigee_env_keystore, google_dataform_team_folder, google_gke_hub_scope,
           google_network_security_address_group, google_vertex_ai_feature_group, google_vertex_ai_feature_group_feature,
           google_data_loss_prevention_stored_info_type]
    traits: [starts-empty]

settings:
  - type: google_*_iam_audit_config
    attribute: log_type
    means: audit
    safe: on
    example: {from: DATA_READ, to: null}
  - type: google_*_iam_audit_config
    attribute: exempted_members
    means: audit
    safe: fewer
    example: {from: [], to: ["user:ana@example.com"]}
  - type: [google_iam_workload_identity_pool_provider, google_iam_workforce_pool_provider]
    attribute: attribute_condition
    means: authentication
    safe: on
    example: {from: "assertion.repository_owner == 'acme'", to: null}
  - type: [google_iam_workload_identity_pool_provider, google_iam_workforce_pool_provider]
    attribute: attribute_condition
    means: scope
    safe: narrower
    example: {from: "assertion.sub == 'app' && assertion.ref == 'main'", to: "assertion.sub == 'app'"}
  - type: [google_service_account, google_iam_workload_identity_pool*, google_iam_workforce_pool*, google_iam_oauth_client*]
    attribute: .disabled
    means: credential
    safe: on
    example: {from: true, to: false}
  - type: [google_service_account, google_cloud_identity_group_membership, google_sourcerepo_repository]
    attribute: create_ignore_already_exists
    means: tuning
    example: {from: false, to: true}
  - type: google_iam_workforce_pool
    attribute: disable_programmatic_signin
    means: restriction
    safe: on
    example: {from: true, to: false}
  - type: google_privileged_access_manager_entitlement
    attribute: max_request_duration
    means: hardening
    safe: lower
    example: {from: 3600s, to: 86400s}
  - type: google_privileged_access_manager_entitlement
    attribute: approvals_needed
    means: review
    safe: higher
    example: {from: 2, to: 1}
  - type: google_*_access_approval_settings
    attribute: enrolled_services.cloud_product
    means: review
    safe: more
    example: {from: all, to: null}
  - type: google_apikeys_key
    attribute: [allowed_referrers, allowed_ips, allowed_bundle_ids]
    means: restriction
    safe: narrower
    example: {from: ["https://shop.example.com/*"], to: []}
  - type: google_apikeys_key
    attribute: api_targets.service
    means: allow-list
    safe: fewer
    example: {from: null, to: translate.googleapis.com}
  - type: google_project_service
    attribute: disable_on_destroy
    means: deletion-guard
    safe: off
    example: {from: false, to: true}
  - type: google_project
    attribute: auto_create_network
    means: hardening
    safe: off
    example: {from: false, to: true}
  - type: google_iap_settings
    attribute: allow_http_options
    means: authentication
    safe: off
    example: {from: false, to: true}
  - type: google_iap_settings
    attribute: allowed_domains_settings.enable
    means: restriction
    safe: on
    example: {from: true, to: false}
  - type: google_iap_settings
    attribute: reauth_settings.method
    means: authentication
    order: [[SECURE_KEY], [ENROLLED_SECOND_FACTORS], [LOGIN, PASSWORD]]
    example: {from: SECURE_KEY, to: LOGIN}
  - type: google_iap_settings
    attribute: reauth_settings.max_age
    means: hardening
    safe: lower
    example: {from: 3600s, to: 86400s}
  - type: google_identity_platform_config
    attribute: [mfa.state, provider_configs.state]
    means: authentication
    order: [[MANDATORY], [ENABLED], [DISABLED]]
    example: {from: MANDATORY, to: DISABLED}
  - type: google_identity_platform_config
    attribute: [disabled_user_signup, disabled_user_deletion]
    means: restriction
    safe: on
    example: {from: true, to: false}
  - type: google_identity_platform_config
    attribute: authorized_domains
    means: allow-list
    safe: fewer
    example: {from: [example.com], to: [example.com, example.org]}
  - type: google_identity_platform_config
    attribute: autodelete_anonymous_users
    means: unknown
    example: {from: false, to: true}
  # This stops all of a tenant's users from signing in.
  - type: google_identity_platform_tenant
    attribute: disable_auth
    means: running
    safe: off
    example: {from: false, to: true}
  - type: google_identity_platform_*saml_config
    attribute: sign_request
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: google_firebase_app_check_*
    attribute: enforcement_mode
    means: authentication
    order: [[ENFORCED], [UNENFORCED, OFF]]
    example: {from: ENFORCED, to: UNENFORCED}
  - type: [google_iam_workload_identity_pool_provider, google_iam_workforce_pool_provider]
    attribute: [oidc.issuer_uri, aws.account_id]
    means: scope
    safe: same
    example: {from: "https://token.actions.githubusercontent.com", to: "https://id.example.org"}
  - type: google_cloud_identity_group_membership
    attribute: roles.name
    means: administration
    unsafe: [owner, manager]
    example: {from: MEMBER, to: OWNER}
  - type: [google_project_iam_custom_role, google_organization_iam_custom_role]
    attribute: .stage
    means: running
    order: [[GA, BETA, ALPHA, EAP, DEPRECATED], [DISABLED]]
    example: {from: GA, to: DISABLED}
  - type: google_iap_settings
    attribute: [tenant_ids, workforce_pools]
    means: allow-list
    safe: fewer
    example: {from: [staff], to: [staff, partners]}
  - type: google_access_context_manager_gcp_user_access_binding
    attribute: session_reauth_method
    means: hardening
    order: [[SECURITY_KEY], [LOGIN], [PASSWORD]]
    example: {from: SECURITY_KEY, to: PASSWORD}
