types:
  - type: aws_api_gateway_deployment
    class: inert
  - type: [aws_api_gateway_rest_api, aws_apigatewayv2_api]
    class: traffic

settings:
  - type: aws_api_gateway_method
    attribute: authorization
    means: authentication
    safe: on
    example: {from: AWS_IAM, to: NONE}
  - type: aws_api_gateway_method
    attribute: api_key_required
    means: authentication
    safe: on
    example: {from: true, to: false}
  - type: aws_apigatewayv2_route
    attribute: authorization_type
    means: authentication
    safe: on
    example: {from: JWT, to: NONE}
  - type: aws_apigatewayv2_route
    attribute: api_key_required
    means: authentication
    safe: on
    example: {from: true, to: false}
  - type: aws_api_gateway_api_key
    attribute: enabled
    means: credential
    safe: off
    example: {from: false, to: true}
  - type: aws_api_gateway_*
    attribute: endpoint_configuration.types
    means: endpoint
    order: [[private], [regional, edge]]
    example: {from: [PRIVATE], to: [REGIONAL]}
