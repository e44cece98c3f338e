types:
  - type: aws_ssm_secure_parameter
    class: access
    traits: [secret]

settings:
  - type: aws_ssm_maintenance_window
    attribute: .enabled
    means: running
    safe: on
    example: {from: true, to: false}
