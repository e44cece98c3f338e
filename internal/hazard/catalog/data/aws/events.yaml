types:
  - type: aws_cloudwatch_event_permission
    class: access
    traits: [grant]
  - type: [aws_cloudwatch_event_bus, aws_sfn_activity, aws_sfn_alias]
    class: traffic
  - type: [aws_cloudwatch_event_rule, aws_scheduler_schedule_group, aws_schemas_discoverer, aws_schemas_schema]
    class: config
  - type: aws_cloudwatch_event_target
    class: config
    traits: [joins]
  - type: [aws_pipes_pipe, aws_cloudwatch_event_api_destination]
    class: traffic
    traits: [joins]

settings:
  - type: aws_sfn_state_machine
    attribute: logging_configuration.level
    means: logging
    safe: on
    example: {from: ALL, to: OFF}
  - type: [aws_cloudwatch_event_rule, aws_scheduler_schedule]
    attribute: state
    means: running
    safe: on
    example: {from: ENABLED, to: DISABLED}
  - type: aws_cloudwatch_event_rule
    attribute: is_enabled
    means: running
    safe: on
    example: {from: true, to: false}
  - type: aws_pipes_pipe
    attribute: desired_state
    means: running
    safe: on
    example: {from: RUNNING, to: STOPPED}
  - type: aws_cloudwatch_event_archive
    attribute: retention_days
    means: retention-or-forever
    safe: higher
    example: {from: 0, to: 7}
  - type: aws_cloudwatch_event_target
    attribute: .arn
    means: recipient
    example: {from: orders, to: elsewhere}
  - type: [aws_scheduler_schedule, aws_pipes_pipe, aws_cloudwatch_event_api_destination]
    attribute: [target.arn, .target, invocation_endpoint]
    means: recipient
    example: {from: orders, to: elsewhere}
  - type: [aws_cloudwatch_event_rule, aws_cloudwatch_event_target]
    attribute: force_destroy
    means: unknown
    example: {from: false, to: true}
  - type: aws_scheduler_schedule
    attribute: flexible_time_window.*
    means: tuning
    example: {from: 5, to: 15}
  - type: aws_sfn_state_machine
    attribute: include_execution_data
    means: hardening
    safe: off
    example: {from: false, to: true}
  - type: aws_sfn_state_machine
    attribute: publish
    means: tuning
    example: {from: false, to: true}
