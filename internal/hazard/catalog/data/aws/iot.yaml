types:
  - type: [aws_iot_thing, aws_iot_thing_type, aws_iot_billing_group, aws_iot_event_configurations]
    class: config
  - type: [aws_iot_topic_rule, aws_iot_topic_rule_destination]
    class: traffic
    traits: [joins]
  - type: [aws_iot_certificate, aws_iot_ca_certificate, aws_iot_provisioning_template]
    class: access

settings:
  - type: aws_iot_certificate
    attribute: active
    means: credential
    safe: off
    example: {from: false, to: true}
