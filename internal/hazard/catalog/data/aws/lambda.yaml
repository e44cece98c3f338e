types:
  - type: aws_lambda_layer_version
    class: inert
  - type: aws_lambda_function
    class: traffic
  - type: [aws_lambda_layer_version_permission, aws_lambda_permission]
    class: access
    traits: [grant]
  - type: aws_lambda_invocation
    traits: [job]
  - type: aws_lambda_code_signing_config
    class: guard
    guards: hardening

settings:
  - type: [aws_lambda_function, aws_lambda_alias]
    attribute: [image_uri, code_sha256, function_version, source_code_hash, s3_key, s3_object_version, filename]
    means: release
    example: {from: "app:1.4", to: "app:1.5"}
  - type: aws_lambda_event_source_mapping
    attribute: .enabled
    means: running
    safe: on
    example: {from: true, to: false}
  - type: aws_lambda_function_url
    attribute: authorization_type
    means: exposure
    unsafe: none
    example: {from: AWS_IAM, to: NONE}
  - type: [aws_lambda_function, aws_lambda_event_source_mapping]
    attribute: [publish, replace_security_groups_on_destroy, skip_destroy, bisect_batch_on_function_error]
    means: tuning
    example: {from: false, to: true}
  - type: aws_lambda_function
    attribute: [log_format, application_log_level, system_log_level, snap_start.apply_on]
    means: tuning
    example: {from: INFO, to: WARN}
  - type: aws_lambda_function
    attribute: tracing_config.mode
    means: logging
    order: [[active], [pass through]]
    example: {from: Active, to: PassThrough}
  - type: aws_lambda_function
    attribute: code_signing_config_arn
    means: hardening
    safe: on
    example: {from: csc-0a1b2c, to: null}
  - type: aws_lambda_code_signing_config
    attribute: untrusted_artifact_on_deployment
    means: hardening
    order: [[enforce], [warn]]
    example: {from: Enforce, to: Warn}
  - type: aws_lambda_function_recursion_config
    attribute: recursive_loop
    means: hardening
    unsafe: allow
    example: {from: Terminate, to: Allow}
  - type: aws_lambda_alias
    attribute: additional_version_weights.*
    means: destination
    example: {from: 0.1, to: 0.5}
