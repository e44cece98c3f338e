types:
  - type: aws_cognito_user_pool
    class: data
  - type: aws_cognito_user_pool_ui_customization
    class: cosmetic
  - type: [aws_cognito_identity_pool, aws_cognito_resource_server]
    class: access
  - type: aws_cognito_risk_configuration
    class: guard
    guards: detection

settings:
  - type: aws_cognito_user_pool
    attribute: advanced_security_mode
    means: detection
    safe: on
    example: {from: ENFORCED, to: OFF}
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
  - type: aws_cognito_user_pool
    attribute: mfa_configuration
    means: authentication
    order: [["on"], [optional], ["off"]]
    example: {from: OPTIONAL, to: "OFF"}
  - type: aws_cognito_user_pool
    attribute: [email_message, email_message_by_link, email_subject_by_link, sms_message, email_verification_message,
                email_verification_subject, sms_authentication_message, sms_verification_message]
    means: cosmetic
    example: {from: "Code: {####}", to: "Your code: {####}"}
  - type: aws_cognito_user_pool
    attribute: [attributes_require_verification_before_update, auto_verified_attributes]
    means: hardening
    safe: more
    example: {from: [email], to: []}
  - type: aws_cognito_user_pool
    attribute: password_history_size
    means: hardening
    safe: higher
    example: {from: 12, to: 1}
  - type: aws_cognito_user_pool
    attribute: [device_only_remembered_on_user_prompt, developer_only_attribute, schema.required]
    means: unknown
    example: {from: false, to: true}
  - type: aws_cognito_*user_pool_client
    attribute: prevent_user_existence_errors
    means: hardening
    order: [[enabled], [legacy]]
    example: {from: ENABLED, to: LEGACY}
  - type: aws_cognito_*user_pool_client
    attribute: refresh_token_rotation.feature
    means: hardening
    safe: on
    example: {from: ENABLED, to: DISABLED}
  - type: aws_cognito_*user_pool_client
    attribute: supported_identity_providers
    means: allow-list
    safe: fewer
    example: {from: [COGNITO], to: [COGNITO, Google]}
  - type: aws_cognito_*user_pool_client
    attribute: [read_attributes, write_attributes]
    means: privilege
    safe: fewer
    example: {from: [email], to: [email, "custom:role"]}
  - type: [aws_cognito_user_pool_client, aws_cognito_identity_pool]
    attribute: [generate_secret, server_side_token_check]
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: aws_cognito_risk_configuration
    attribute: event_action
    means: detection
    order: [[block], [mfa required], [mfa if configured], [no action]]
    example: {from: BLOCK, to: NO_ACTION}
  - type: aws_cognito_user_pool
    attribute: email_mfa_configuration.message
    means: cosmetic
    example: {from: "Code {####}", to: "Your code is {####}"}
