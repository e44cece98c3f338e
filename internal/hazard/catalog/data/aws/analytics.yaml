settings:
  - type: aws_glue_trigger
    attribute: .enabled
    means: running
    safe: on
    example: {from: true, to: false}
