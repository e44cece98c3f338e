types:
  - type: aws_cognito_user_pool
    class: data

settings:
  - type: aws_cognito_user_pool
    attribute: advanced_security_mode
    means: detection
    safe: on
    example: {from: ENFORCED, to: OFF}
  - type: aws_cognito_user_pool
    attribute: mfa_configuration
    means: authentication
    safe: on
    example: {from: ON, to: OFF}
  - type: aws_cognito_user_pool
    attribute: allow_admin_create_user_only
    means: authentication
    safe: on
    example: {from: true, to: false}
  - type: aws_cognito_identity_pool
    attribute: allow_unauthenticated_identities
    means: authentication
    safe: off
    example: {from: false, to: true}
  - type: aws_cognito_user
    attribute: .enabled
    means: credential
    safe: off
    example: {from: false, to: true}
