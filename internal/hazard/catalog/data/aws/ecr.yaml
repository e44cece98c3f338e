types:
  - type: [aws_ecr_repository, aws_ecrpublic_repository]
    class: data
  - type: aws_ecr_lifecycle_policy
    class: config
    traits: [expiry-policy]

settings:
  - type: aws_ecr_lifecycle_policy
    attribute: countNumber
    means: expiry
    example: {from: 365, to: 7}
