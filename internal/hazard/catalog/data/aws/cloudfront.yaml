types:
  - type: aws_cloudfront_distribution
    class: traffic
  - type: aws_cloudfront_*
    traits: [global]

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
    example: {from: [one], to: []}
  - type: aws_cloudfront_distribution
    attribute: [origin.domain_name, target_origin_id]
    means: destination
    example: {from: blue, to: green}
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
