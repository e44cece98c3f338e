settings:
  - type: aws_iot_certificate
    attribute: active
    means: credential
    safe: off
    example: {from: false, to: true}
