types:
  - type: aws_route53_zone
    class: traffic
    traits: [dns-zone]
  - type: aws_route53_record
    class: traffic
    traits: [dns-record]
  - type: aws_route53_*
    traits: [global]
  - type: [aws_route53_query_log, aws_route53_resolver_query_log_config]
    class: guard
    guards: logging

settings:
  - type: aws_route53_hosted_zone_dnssec
    attribute: signing_status
    means: hardening
    safe: on
    example: {from: SIGNING, to: NOT_SIGNING}
  - type: aws_route53domains_registered_domain
    attribute: [transfer_lock, auto_renew]
    means: hardening
    safe: on
    example: {from: true, to: false}
