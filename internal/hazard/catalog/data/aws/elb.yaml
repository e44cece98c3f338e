types:
  - type: [aws_alb, aws_lb, aws_elb, aws_alb_listener, aws_alb_target_group, aws_lb_listener, aws_lb_target_group, aws_elb_attachment,
           aws_globalaccelerator_endpoint_group, aws_globalaccelerator_custom_routing_endpoint_group]
    class: traffic
  - type: aws_globalaccelerator_accelerator
    class: traffic
    traits: [public-address]
  - type: [aws_app_cookie_stickiness_policy, aws_lb_cookie_stickiness_policy, aws_proxy_protocol_policy, aws_load_balancer_policy,
           aws_load_balancer_backend_server_policy, aws_load_balancer_listener_policy]
    class: config
  - type: [aws_lb_ssl_negotiation_policy, aws_lb_trust_store_revocation]
    class: guard
    guards: hardening
  - type: [aws_lb_trust_store, aws_workspacesweb_trust_store, aws_workspacesweb_trust_store_association]
    class: access

settings:
  - type: [aws_lb_listener, aws_alb_listener]
    attribute: .protocol
    means: encryption
    safe: on
    example: {from: HTTPS, to: HTTP}
  - type: aws_*lb_listener*
    attribute: [authenticate_oidc.issuer, authenticate_cognito.user_pool_arn, jwt_validation.issuer]
    means: authentication
    safe: on
    example: {from: "https://id.example.com", to: null}
  - type: aws_*lb_listener*
    attribute: [target_group_arn, target_group.arn, default_action.type, action.type, target_group.weight, redirect.host]
    means: destination
    example: {from: web-blue, to: web-green}
  - type: aws_globalaccelerator_endpoint_group
    attribute: [traffic_dial_percentage, weight]
    means: destination
    example: {from: 100, to: 0}
  - type: [aws_lb, aws_alb, aws_lb_listener, aws_alb_listener]
    attribute: [enable_waf_fail_open, ignore_client_certificate_expiry]
    means: hardening
    safe: off
    example: {from: false, to: true}
  - type: [aws_lb, aws_alb, aws_lb_listener, aws_alb_listener]
    attribute: [enable_tls_version_and_cipher_suite_headers, enable_xff_client_port, routing_http_response_server_enabled]
    means: tuning
    example: {from: false, to: true}
  - type: [aws_lb, aws_alb, aws_elb]
    attribute: [enable_zonal_shift, connection_draining]
    means: redundancy
    safe: on
    example: {from: true, to: false}
  - type: [aws_lb, aws_alb, aws_elb]
    attribute: desync_mitigation_mode
    means: hardening
    order: [[strictest], [defensive], [monitor]]
    example: {from: defensive, to: monitor}
  - type: [aws_lb, aws_alb]
    attribute: enforce_security_group_inbound_rules_on_private_link_traffic
    means: restriction
    safe: on
    example: {from: "on", to: "off"}
  - type: [aws_lb, aws_alb]
    attribute: [access_logs.bucket, connection_logs.bucket]
    means: recipient
    example: {from: lb-logs, to: elsewhere}
  # Only where in the bucket the logs lie.
  - type: [aws_lb, aws_alb]
    attribute: [access_logs.prefix, connection_logs.prefix]
    means: tuning
    example: {from: web, to: shop}
  - type: [aws_lb_listener, aws_alb_listener]
    attribute: mutual_authentication.mode
    means: authentication
    order: [[verify], [passthrough], ["off"]]
    example: {from: verify, to: "off"}
  - type: [aws_lb_listener, aws_alb_listener]
    attribute: [routing_http_response_strict_transport_security_header_value,
                routing_http_response_content_security_policy_header_value, routing_http_response_x_frame_options_header_value]
    means: hardening
    safe: on
    example: {from: max-age=31536000, to: null}
  - type: aws_*lb_listener*
    attribute: on_unauthenticated_request
    means: authentication
    unsafe: allow
    example: {from: authenticate, to: allow}
  - type: aws_*lb_listener*
    attribute: redirect.protocol
    means: encryption
    order: [[https], [http]]
    example: {from: HTTPS, to: HTTP}
  - type: aws_*lb_listener*
    attribute: fixed_response.message_body
    means: cosmetic
    example: {from: Not found, to: No such page}
  - type: [aws_*lb_listener*, aws_*lb_target_group]
    attribute: [stickiness.duration, stickiness.cookie_duration, slow_start, load_balancing_algorithm_type,
                load_balancing_anomaly_mitigation]
    means: tuning
    example: {from: 3600, to: 86400}
  - type: aws_*lb_target_group
    attribute: [minimum_healthy_targets_count, minimum_healthy_targets_percentage]
    means: unknown
    example: {from: "1", to: "3"}
  - type: [aws_lb, aws_alb, aws_lb_target_group, aws_alb_target_group, aws_lb_listener, aws_alb_listener, aws_lb_listener_rule,
           aws_alb_listener_rule]
    attribute: [stickiness.enabled, stickiness.type, dns_record_client_routing_policy, unhealthy_draining_interval,
                fixed_response.content_type]
    means: tuning
    example: {from: lb_cookie, to: app_cookie}
  - type: [aws_lb_target_group, aws_alb_target_group, aws_elb, aws_apprunner_service, aws_route53_health_check,
           aws_vpclattice_target_group]
    ends: [unhealthy threshold, failure threshold, unhealthy threshold count]
    means: tuning
    example: {at: aws_lb_target_group.health_check.unhealthy_threshold, from: 2, to: 3}

starts:
  - type: [aws_lb_listener, aws_alb_listener]
    attribute: .ssl_policy
    is: ["*tls-1-0*", "*tls-1-1*", "*2015-05"]
    means: hardening
