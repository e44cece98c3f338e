types:
  - type: aws_cloudwatch_log_group
    class: data
    traits: [passing-data]
  - type: [aws_cloudwatch_metric_alarm, aws_cloudwatch_composite_alarm, aws_cloudwatch_log_metric_filter]
    class: guard
    guards: alerting
  - type: aws_cloudwatch_log_subscription_filter
    class: guard
    guards: logging

settings:
  - type: aws_cloudwatch_log_group
    attribute: retention_in_days
    means: retention-or-forever
    safe: higher
    example: {from: 0, to: 7}
