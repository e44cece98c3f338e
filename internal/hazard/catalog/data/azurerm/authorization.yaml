types:
  - type: [azurerm_resource_group, azurerm_subscription]
    class: data
    traits: [container]
  - type: [azurerm_role_assignment, azurerm_role_definition, azurerm_pim_active_role_assignment, azurerm_pim_eligible_role_assignment]
    class: access
    traits: [grant]
  - type: [azurerm_management_group, azurerm_management_group_subscription_association, azurerm_lighthouse_definition,
           azurerm_lighthouse_assignment, azurerm_user_assigned_identity]
    class: access
  - type: azurerm_role_management_policy
    class: guard
    guards: restriction
  - type: azurerm_management_lock
    class: guard
    guards: deletion-guard
  - type: [azurerm_*_policy_assignment, azurerm_blueprint_assignment]
    class: guard
    guards: boundary
  - type: [azurerm_redis_cache_access_policy_assignment, azurerm_managed_redis_access_policy_assignment]
    class: access
  - type: [azurerm_policy_definition, azurerm_policy_set_definition, azurerm_management_group_policy_set_definition,
           azurerm_dev_test_policy]
    class: guard
    guards: restriction
  - type: azurerm_*_policy_exemption
    class: guard
    guards: boundary
    traits: [excludes]
  - type: [azurerm_*_policy_remediation, azurerm_resource_deployment_script_*]
    class: config
    traits: [job]
  - type: [azurerm_*_template_deployment, azurerm_*_cost_management_export, azurerm_managed_application]
    class: config
    traits: [joins]
  - type: [azurerm_consumption_budget_*, azurerm_cost_management_scheduled_action, azurerm_marketplace_agreement,
           azurerm_resource_provider_*, azurerm_managed_application_definition, azurerm_advisor_suppression]
    class: config
  - type: azurerm_*_cost_management_view
    class: cosmetic
  - type: [azurerm_api_management_group, azurerm_disk_access, azurerm_dev_center, azurerm_data_share_account, azurerm_ssh_public_key,
           azurerm_eventhub_namespace_schema_group, azurerm_maps_creator, azurerm_container_registry_scope_map,
           azurerm_iothub_device_update_account]
    traits: [starts-empty]

settings:
  - type: azurerm_*_policy_assignment
    attribute: .enforce
    means: boundary
    safe: on
    example: {from: true, to: false}
  - type: azurerm_*_policy_assignment
    attribute: not_scopes
    means: boundary
    safe: fewer
    example: {from: [], to: [/subscriptions/1/resourceGroups/shop]}
  - type: azurerm_*_policy_assignment
    attribute: overrides.value
    means: boundary
    unsafe: [disabled, audit]
    example: {from: Deny, to: Disabled}
  - type: azurerm_*_policy_assignment
    attribute: non_compliance_message.content
    means: cosmetic
    example: {from: Add an owner tag, to: Ask the platform team}
  - type: azurerm_management_lock
    attribute: lock_level
    means: restriction
    order: [[ReadOnly], [CanNotDelete]]
    example: {from: ReadOnly, to: CanNotDelete}
  - type: azurerm_role_management_policy
    attribute: maximum_duration
    means: hardening
    safe: lower
    example: {from: PT2H, to: PT8H}
  - type: azurerm_role_management_policy
    attribute: expire_after
    means: hardening
    order: [[P15D], [P30D], [P90D], [P180D], [P365D]]
    example: {from: P15D, to: P365D}
  - type: azurerm_role_management_policy
    attribute: required_conditional_access_authentication_context
    means: authentication
    safe: more
    example: {from: c1, to: null}
  - type: azurerm_role_management_policy
    attribute: default_recipients
    means: alerting
    safe: on
    example: {from: true, to: false}
  - type: azurerm_role_management_policy
    attribute: notification_level
    means: alerting
    order: [[All], [Critical]]
    example: {from: All, to: Critical}
  - type: azurerm_consumption_budget_*
    attribute: [.amount, notification.threshold, time_period.end_date]
    means: tuning
    example: {from: 80, to: 90}
  - type: azurerm_consumption_budget_*
    attribute: [contact_emails, contact_groups, contact_roles]
    means: alerting
    safe: more
    example: {from: [ops@example.com], to: []}
  # Contributor and User Access Administrator, for another tenant.
  - type: azurerm_lighthouse_definition
    attribute: role_definition_id
    means: administration
    unsafe: ["*b24988ac-6180-42a0-ab88-20f7382dd24c", "*18d7d88d-d35e-4fb5-a5c3-7773c20a72d9"]
    example: {from: acdd72a7-3385-48ef-bd42-f606fba81ae7, to: b24988ac-6180-42a0-ab88-20f7382dd24c}
  - type: [azurerm_lighthouse_definition, azurerm_federated_identity_credential]
    attribute: [.managing_tenant_id, .issuer]
    means: scope
    safe: same
    example: {from: "https://token.actions.githubusercontent.com", to: "https://id.example.org"}
