types:
  - type: azuread_*_password
    class: access
    traits: [secret, generated-secret]
  - type: [azuread_*_certificate, azuread_application_redirect_uris, azuread_synchronization_job]
    class: access
  - type: azuread_synchronization_job_provision_on_demand
    class: config
    traits: [job]

settings:
  - attribute: sign_in_audience
    means: allow-list
    order: [[AzureADMyOrg], [AzureADMultipleOrgs], [AzureADandPersonalMicrosoftAccount, PersonalMicrosoftAccount]]
    example: {from: AzureADMyOrg, to: AzureADandPersonalMicrosoftAccount}
  - attribute: [fallback_public_client_enabled, device_only_auth_enabled, mapped_claims_enabled, access_token_issuance_enabled,
                id_token_issuance_enabled, implicit_access_token_issuance_enabled, implicit_id_token_issuance_enabled]
    means: hardening
    safe: off
    example: {from: false, to: true}
  - type: azuread_application_fallback_public_client
    attribute: .enabled
    means: hardening
    safe: off
    example: {from: false, to: true}
  - type: azuread_service_principal
    attribute: app_role_assignment_required
    means: restriction
    safe: on
    example: {from: true, to: false}
  - attribute: [resource_access.id, role_ids, scope_ids, claim_values, permission_ids, known_client_applications, known_client_ids]
    means: privilege
    safe: fewer
    example: {from: [User.Read], to: [User.Read, Mail.Read]}
  # Microsoft Graph's RoleManagement.ReadWrite.Directory, AppRoleAssignment.ReadWrite.All, Application.ReadWrite.All and
  # Directory.ReadWrite.All, by their ids and as scopes.
  - attribute: [resource_access.id, role_ids, app_role_id, claim_values]
    means: administration
    unsafe: ["9e3f62cf-ca93-4989-b6ce-bf83c28f9fe8", "06b708a9-e830-4db3-a914-8e69da51d44f", "1bfefb4e-e0b5-418b-a88f-73c46d2cc8e9",
             "19dbc75e-c2e2-444c-a770-ec69d8559fc7", rolemanagement.readwrite.directory, approleassignment.readwrite.all,
             application.readwrite.all, directory.readwrite.all]
    example: {from: null, to: 9e3f62cf-ca93-4989-b6ce-bf83c28f9fe8}
  - type: [azuread_application, azuread_application_permission_scope]
    attribute: [oauth2_permission_scope.type, .type]
    means: review
    order: [[Admin], [User]]
    example: {from: Admin, to: User}
  - type: azuread_service_principal
    attribute: notification_email_addresses
    means: alerting
    safe: more
    example: {from: [ops@example.com], to: []}
  - attribute: [logo_image, privacy_statement_url, service_management_reference]
    means: cosmetic
    example: {from: "https://example.com/privacy", to: "https://example.com/legal"}
  - attribute: [feature_tags.hide, feature_tags.gallery, features.visible_to_users, features.gallery_application]
    means: cosmetic
    example: {from: false, to: true}
  - attribute: [prevent_duplicate_names, use_existing]
    means: tuning
    example: {from: false, to: true}
  - type: [azuread_application_federated_identity_credential, azuread_application_flexible_federated_identity_credential]
    attribute: .issuer
    means: scope
    safe: same
    example: {from: "https://token.actions.githubusercontent.com", to: "https://id.example.org"}
  - type: azuread_application_owner
    attribute: .owner_object_id
    means: administration
    safe: same
    example: {from: ana, to: guest}
