types:
  - type: [aws_secretsmanager_secret_version, aws_secretsmanager_secret]
    class: access
    traits: [secret]
  - type: aws_secretsmanager_secret_rotation
    class: guard
    guards: hardening
  - type: aws_secretsmanager_secret
    traits: [keeps-versions]

settings:
  - type: aws_secretsmanager_secret
    attribute: recovery_window_in_days
    means: deletion-guard
    safe: on
    example: {from: 30, to: 0}
  - type: aws_secretsmanager_secret_rotation
    attribute: automatically_after_days
    means: hardening
    safe: lower
    example: {from: 30, to: 365}
  - type: aws_secretsmanager_secret_rotation
    attribute: rotate_immediately
    means: unknown
    example: {from: false, to: true}
