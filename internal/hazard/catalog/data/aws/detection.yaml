types:
  - type: [aws_guardduty_detector_feature, aws_guardduty_detector, aws_securityhub_account, aws_securityhub_standards_subscription,
           aws_macie2_account, aws_inspector2_enabler, aws_accessanalyzer_analyzer]
    class: guard
    guards: detection

settings:
  - type: aws_guardduty_detector
    attribute: enable
    means: detection
    safe: on
    example: {from: true, to: false}
  - type: aws_guardduty_detector_feature
    attribute: status
    means: detection
    safe: on
    example: {from: ENABLED, to: DISABLED}
  - type: aws_macie2_account
    attribute: status
    means: detection
    safe: on
    example: {from: ENABLED, to: DISABLED}
  - type: aws_inspector2_enabler
    attribute: resource_types
    means: detection
    safe: on
    example: {from: [EC2, ECR], to: [EC2]}
