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

settings:
  - type: aws_iam_*
    attribute: permissions_boundary
    means: boundary
    safe: on
    example: {from: one, to: null}
  - type: aws_iam_access_key
    attribute: status
    means: credential
    safe: off
    example: {from: INACTIVE, to: ACTIVE}
  - type: aws_iam_service_specific_credential
    attribute: status
    means: credential
    safe: off
    example: {from: INACTIVE, to: ACTIVE}
  - type: aws_iam_user_ssh_key
    attribute: status
    means: credential
    safe: off
    example: {from: INACTIVE, to: ACTIVE}
  - type: aws_iam_account_password_policy
    attribute: allow_users_to_change_password
    means: tuning
    example: {from: false, to: true}
