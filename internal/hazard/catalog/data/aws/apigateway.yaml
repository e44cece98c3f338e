types:
  - type: [aws_api_gateway_deployment, aws_apigatewayv2_deployment]
    class: inert
  - type: [aws_api_gateway_rest_api, aws_apigatewayv2_api, aws_apigatewayv2_integration, aws_apigatewayv2_integration_response,
           aws_appsync_datasource, aws_appsync_resolver, aws_appsync_api_cache, aws_appsync_channel_namespace]
    class: traffic
  - type: [aws_api_gateway_account, aws_api_gateway_model, aws_api_gateway_gateway_response, aws_api_gateway_request_validator,
           aws_apigatewayv2_model, aws_appsync_type]
    class: config
  - type: aws_api_gateway_documentation_*
    class: cosmetic

settings:
  - type: aws_api_gateway_method
    attribute: authorization
    means: authentication
    safe: on
    example: {from: AWS_IAM, to: NONE}
  - type: [aws_api_gateway_method, aws_apigatewayv2_route]
    attribute: api_key_required
    means: authentication
    safe: on
    example: {from: true, to: false}
  - type: aws_apigatewayv2_route
    attribute: authorization_type
    means: authentication
    safe: on
    example: {from: JWT, to: NONE}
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
  # It writes whole requests and responses to the log.
  - type: [aws_api_gateway_*, aws_apigatewayv2_*]
    attribute: data_trace_enabled
    means: hardening
    safe: off
    example: {from: false, to: true}
  - type: [aws_api_gateway_rest_api, aws_apigatewayv2_api]
    attribute: disable_execute_api_endpoint
    means: restriction
    safe: on
    example: {from: true, to: false}
  - type: aws_api_gateway_request_validator
    attribute: [validate_request_body, validate_request_parameters]
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: [aws_api_gateway_method, aws_api_gateway_stage, aws_apigatewayv2_stage]
    attribute: [request_validator_id, client_certificate_id]
    means: hardening
    safe: on
    example: {from: a1b2c3, to: null}
  - type: [aws_api_gateway_method, aws_apigatewayv2_route]
    attribute: authorization_scopes
    means: restriction
    safe: on
    example: {from: [orders/write], to: []}
  - type: [aws_api_gateway_domain_name, aws_apigatewayv2_domain_name]
    attribute: truststore_uri
    means: authentication
    safe: on
    example: {from: "s3://trust/ca.pem", to: null}
  - type: aws_apigatewayv2_stage
    attribute: logging_level
    means: logging
    safe: on
    example: {from: ERROR, to: "OFF"}
  - type: [aws_api_gateway_stage, aws_apigatewayv2_stage, aws_api_gateway_rest_api]
    attribute: [access_log_settings.format, documentation_version, minimum_compression_size]
    means: tuning
    example: {from: $context.requestId, to: $context.requestId $context.status}
  - type: [aws_api_gateway_stage, aws_api_gateway_*, aws_apigatewayv2_stage]
    attribute: [cache_cluster_size, throttling_rate_limit, throttling_burst_limit]
    means: capacity
    safe: higher
    example: {from: "1.6", to: "0.5"}
  - type: [aws_api_gateway_stage, aws_api_gateway_integration]
    attribute: [percent_traffic, .uri]
    means: destination
    example: {from: 0, to: 50}
  - type: aws_apigatewayv2_api
    attribute: .version
    means: cosmetic
    example: {from: "1.0", to: "1.1"}
  - type: aws_apigatewayv2_authorizer
    attribute: jwt_configuration.audience
    means: allow-list
    safe: fewer
    example: {from: [shop], to: [shop, other]}
  # A limit of 0 refuses every request.
  - type: [aws_api_gateway_*, aws_apigatewayv2_stage]
    attribute: [throttling_rate_limit, throttling_burst_limit]
    means: running
    safe: on
    example: {from: 100, to: 0}
  - type: aws_appsync_graphql_api
    attribute: .authentication_type
    means: authentication
    order: [[aws iam, amazon cognito user pools, openid connect, aws lambda], [api key]]
    example: {from: AWS_IAM, to: API_KEY}
  - type: aws_appsync_graphql_api
    attribute: field_log_level
    means: logging
    safe: on
    example: {from: ERROR, to: NONE}
  - type: aws_appsync_graphql_api
    attribute: introspection_config
    means: hardening
    safe: off
    example: {from: DISABLED, to: ENABLED}
  - type: aws_appsync_graphql_api
    attribute: [query_depth_limit, resolver_count_limit]
    means: hardening
    safe: on
    example: {from: 10, to: 0}
  - type: aws_appsync_graphql_api
    attribute: .visibility
    means: endpoint
    order: [[private], [global]]
    example: {from: PRIVATE, to: GLOBAL}
  - type: aws_api_gateway_usage_plan
    attribute: quota_settings.offset
    means: tuning
    example: {from: 1, to: 2}

starts:
  - type: aws_api_gateway_method
    attribute: .authorization
    is: none
    means: authentication
