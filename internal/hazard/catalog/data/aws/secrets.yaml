types:
  - type: [aws_secretsmanager_secret_version, aws_secretsmanager_secret]
    class: access
    traits: [secret]
  - type: aws_secretsmanager_secret_rotation
    class: guard
    guards: hardening
