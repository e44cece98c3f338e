types:
  - type: [aws_cloudfront_distribution, aws_cloudfront_distribution_tenant, aws_cloudfront_connection_group,
           aws_cloudfront_anycast_ip_list]
    class: traffic
  - type: aws_cloudfront_*
    traits: [global]
  - type: [aws_cloudfront_origin_request_policy, aws_cloudfront_response_headers_policy, aws_cloudfront_continuous_deployment_policy,
           aws_cloudfront_monitoring_subscription, aws_cloudfrontkeyvaluestore_key, aws_cloudfrontkeyvaluestore_keys_exclusive]
    class: config
  - type: aws_cloudfront_trust_store
    class: access

settings:
  - type: aws_cloudfront_distribution
    attribute: web_acl_id
    means: detection
    safe: on
    example: {from: edge, to: null}
  - type: aws_cloudfront_distribution
    attribute: [default_cache_behavior.trusted_key_groups, ordered_cache_behavior.trusted_key_groups]
    means: authentication
    safe: on
    example: {from: [subscribers], to: []}
  - type: aws_cloudfront_distribution
    attribute: [origin.domain_name, target_origin_id]
    means: destination
    example: {from: eu.example.com, to: us.example.com}
  - type: aws_cloudfront_distribution
    attribute: .enabled
    means: running
    safe: on
    example: {from: true, to: false}
  - type: aws_cloudfront_distribution
    attribute: geo_restriction.locations
    means: block-list
    safe: more
    example: {from: [AQ], to: []}
  - type: aws_cloudfront_*distribution
    attribute: [price_class, http_version, error_caching_min_ttl, connection_attempts, origin_keepalive_timeout, origin_read_timeout,
                origin_shield_region]
    means: tuning
    example: {from: PriceClass_100, to: PriceClass_All}
  - type: [aws_cloudfront_*distribution, aws_cloudfront_response_headers_policy]
    attribute: [is_ipv6_enabled, smooth_streaming, origin_shield.enabled, server_timing_headers_config.*]
    means: tuning
    example: {from: false, to: true}
  - type: [aws_cloudfront_*distribution, aws_cloudfront_response_headers_policy]
    attribute: [origin_access_control_id, origin_access_identity, response_headers_policy_id, field_level_encryption_id,
                content_security_policy.content_security_policy, frame_option]
    means: hardening
    safe: on
    example: {from: E2QWRUHAPOMQZL, to: null}
  - type: aws_cloudfront_*distribution
    attribute: trusted_signers
    means: authentication
    safe: on
    example: {from: [self], to: []}
  - type: aws_cloudfront_multitenant_distribution
    attribute: trusted_key_groups.enabled
    means: authentication
    safe: on
    example: {from: true, to: false}
  - type: aws_cloudfront_*distribution
    attribute: realtime_log_config_arn
    means: logging
    safe: on
    example: {from: "arn:aws:cloudfront::111122223333:realtime-log-config/edge", to: null}
  - type: aws_cloudfront_*distribution
    attribute: geo_restriction.restriction_type
    means: restriction
    safe: on
    example: {from: whitelist, to: none}
  - type: aws_cloudfront_*distribution
    attribute: origin_ssl_protocols
    means: hardening
    unsafe: [sslv3, tlsv1, tlsv1.1]
    example: {from: [TLSv1.2], to: [TLSv1.2, TLSv1]}
  - type: aws_cloudfront_*distribution
    attribute: origin_path
    means: destination
    example: {from: /v1, to: /v2}
  - type: aws_cloudfront_*distribution
    attribute: [advertise_trust_store_ca_names, whitelisted_names]
    means: unknown
    example: {from: null, to: session}
  - type: aws_cloudfront_origin_access_control
    attribute: signing_behavior
    means: authentication
    safe: on
    example: {from: always, to: never}
  - type: aws_cloudfront_response_headers_policy
    attribute: [strict_transport_security.preload, include_subdomains]
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: aws_cloudfront_response_headers_policy
    attribute: strict_transport_security.access_control_max_age_sec
    means: hardening
    safe: higher
    example: {from: 31536000, to: 300}
  - type: aws_cloudfront_response_headers_policy
    attribute: [access_control_allow_origins.items, access_control_allow_methods.items]
    means: allow-list
    safe: fewer
    example: {from: ["https://example.com"], to: ["https://example.com", "*"]}
  - type: aws_cloudfront_distribution
    attribute: cached_methods
    means: tuning
    example: {from: [GET, HEAD], to: [GET, HEAD, OPTIONS]}
  - type: aws_cloudfront_response_headers_policy
    attribute: [access_control_allow_headers.items, access_control_expose_headers.items]
    means: tuning
    example: {from: [ETag], to: [ETag, Range]}
  - type: aws_cloudfront_distribution
    attribute: ignore_certificate_expiry
    means: hardening
    safe: off
    example: {from: false, to: true}
