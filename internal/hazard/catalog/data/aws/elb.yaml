types:
  - type: [aws_alb, aws_lb, aws_elb, aws_alb_listener, aws_alb_target_group, aws_lb_listener, aws_lb_target_group]
    class: traffic
  - type: aws_globalaccelerator_accelerator
    class: traffic
    traits: [public-address]

settings:
  - type: aws_lb_listener
    attribute: .protocol
    means: encryption
    safe: on
    example: {from: HTTPS, to: HTTP}
  - type: aws_lb_listener*
    attribute: [authenticate_oidc.issuer, authenticate_cognito.user_pool_arn]
    means: authentication
    safe: on
    example: {from: one, to: null}
  - type: aws_*lb_listener*
    attribute: [target_group_arn, target_group.arn, default_action.type, action.type]
    means: destination
    example: {from: blue, to: green}
  - type: aws_*lb_listener*
    attribute: target_group.weight
    means: destination
    example: {from: 100, to: 0}
  - type: aws_globalaccelerator_endpoint_group
    attribute: [traffic_dial_percentage, weight]
    means: destination
    example: {from: 100, to: 0}
