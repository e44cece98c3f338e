types:
  - type: aws_iam_access_key
    class: access
    traits: [secret, generated-secret]
  - type: [aws_iam_policy, aws_iam_role, aws_iam_user, aws_iam_group, aws_iam_role_policy, aws_iam_user_policy,
           aws_iam_group_policy, aws_iam_*policy_attachment, aws_iam_*_membership, aws_iam_role_policy_attachments_exclusive,
           aws_iam_user_policy_attachments_exclusive, aws_iam_group_policy_attachments_exclusive, aws_ssoadmin_account_assignment,
           aws_ssoadmin_managed_policy_attachment, aws_ram_principal_association]
    class: access
    traits: [grant]
  - type: aws_organizations_policy
    traits: [ceiling]
  - type: [aws_iam_*, aws_organizations_*]
    traits: [global]
  - type: [aws_organizations_policy_attachment, aws_ssoadmin_permissions_boundary_attachment]
    class: guard
    guards: boundary
  - type: aws_iam_account_password_policy
    class: guard
    guards: hardening
  - type: [aws_organizations_organizational_unit, aws_ram_resource_association, aws_ram_sharing_with_organization,
           aws_rolesanywhere_profile, aws_iam_signing_certificate, aws_directory_service_shared_directory,
           aws_directory_service_shared_directory_accepter, aws_verifiedpermissions_schema]
    class: access
  - type: [aws_iam_account_alias, aws_account_alternate_contact, aws_account_primary_contact, aws_account_region]
    class: config
  - type: aws_uxc_account_customizations
    class: cosmetic
  - type: [aws_iam_user, aws_identitystore_user, aws_organizations_organizational_unit, aws_ssoadmin_permission_set,
           aws_cloudfront_origin_access_control, aws_cloudfront_origin_access_identity, aws_cloudfront_cache_policy,
           aws_cognito_resource_server, aws_lakeformation_lf_tag, aws_iot_thing_group, aws_workmail_group, aws_evidently_segment,
           aws_appconfig_application, aws_auditmanager_assessment_report, aws_apprunner_observability_configuration]
    traits: [starts-empty]

settings:
  - type: aws_iam_*
    attribute: permissions_boundary
    means: boundary
    safe: on
    example: {from: developer-boundary, to: null}
  - type: [aws_iam_access_key, aws_iam_service_specific_credential, aws_iam_user_ssh_key]
    attribute: status
    means: credential
    safe: off
    example: {from: INACTIVE, to: ACTIVE}
  - type: [aws_iam_account_password_policy, aws_iam_role, aws_organizations_organization]
    attribute: [allow_users_to_change_password, force_detach_policies, return_organization_only]
    means: tuning
    example: {from: false, to: true}
  - type: aws_iam_account_password_policy
    attribute: max_password_age
    means: hardening
    safe: on
    example: {from: 90, to: 0}
  - type: aws_iam_openid_connect_provider
    attribute: [client_id_list, thumbprint_list]
    means: allow-list
    safe: fewer
    example: {from: [sts.amazonaws.com], to: [sts.amazonaws.com, other]}
  - type: aws_organizations_organization
    attribute: enabled_policy_types
    means: boundary
    safe: more
    example: {from: [SERVICE_CONTROL_POLICY], to: []}
  - type: aws_organizations_account
    attribute: close_on_deletion
    means: deletion-guard
    safe: off
    example: {from: false, to: true}
  - type: [aws_rolesanywhere_profile, aws_rolesanywhere_trust_anchor]
    attribute: .enabled
    means: credential
    safe: off
    example: {from: false, to: true}
  - type: aws_rolesanywhere_profile
    attribute: role_arns
    means: privilege
    safe: fewer
    example: {from: [reader], to: [reader, deployer]}
  - type: aws_rolesanywhere_profile
    attribute: duration_seconds
    means: hardening
    safe: lower
    example: {from: 3600, to: 43200}
  - type: aws_ssoadmin_permission_set
    attribute: relay_state
    means: cosmetic
    example: {from: "https://console.aws.amazon.com/", to: "https://console.aws.amazon.com/s3/"}
  - type: aws_ram_resource_share
    attribute: allow_external_principals
    means: boundary
    safe: off
    example: {from: false, to: true}
  - type: aws_directory_service_directory
    attribute: enable_sso
    means: unknown
    example: {from: false, to: true}
  - type: aws_account_alternate_contact
    attribute: [email_address, phone_number]
    means: recipient
    example: {from: security@example.com, to: someone@example.org}
  - type: aws_identitystore_user
    attribute: [.preferred_language, .profile_url, name.formatted, honorific_suffix, addresses.formatted, street_address, postal_code]
    means: cosmetic
    example: {from: en, to: de}
  - type: aws_iam_openid_connect_provider
    attribute: .url
    means: scope
    safe: same
    example: {from: "https://token.actions.githubusercontent.com", to: "https://id.example.org"}
  - type: [aws_ssoadmin_trusted_token_issuer, aws_eks_identity_provider_config, aws_apigatewayv2_authorizer]
    attribute: [issuer_url, jwt_configuration.issuer]
    means: scope
    safe: same
    example: {from: "https://id.example.com", to: "https://id.example.org"}
