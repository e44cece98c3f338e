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

settings:
  - type: aws_lambda_function
    attribute: [image_uri, code_sha256]
    means: release
    example: {from: blue, to: green}
  - type: aws_lambda_alias
    attribute: function_version
    means: release
    example: {from: blue, to: green}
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
