types:
  - type: aws_cloudwatch_event_permission
    class: access
    traits: [grant]

settings:
  - type: aws_sfn_state_machine
    attribute: logging_configuration.level
    means: logging
    safe: on
    example: {from: ALL, to: OFF}
  - type: aws_cloudwatch_event_rule
    attribute: state
    means: running
    safe: on
    example: {from: ENABLED, to: DISABLED}
  - type: aws_cloudwatch_event_rule
    attribute: is_enabled
    means: running
    safe: on
    example: {from: true, to: false}
  - type: aws_scheduler_schedule
    attribute: state
    means: running
    safe: on
    example: {from: ENABLED, to: DISABLED}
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
