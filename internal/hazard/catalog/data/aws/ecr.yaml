types:
  - type: [aws_ecr_repository, aws_ecrpublic_repository]
    class: data
  - type: aws_ecr_lifecycle_policy
    class: config
    traits: [expiry-policy]
  - type: [aws_ecr_pull_through_cache_rule, aws_ecr_replication_configuration]
    class: config
    traits: [joins]
  - type: [aws_ecr_account_setting, aws_ecr_pull_time_update_exclusion]
    class: config

settings:
  - type: aws_ecr_lifecycle_policy
    attribute: countNumber
    means: expiry
    example: {from: 365, to: 7}
  - type: aws_ecr_repository*
    attribute: image_tag_mutability
    means: hardening
    order: [[immutable], [immutable with exclusion], [mutable with exclusion], [mutable]]
    example: {from: IMMUTABLE, to: MUTABLE}
  - type: aws_ecr_repository*
    attribute: encryption_type
    means: hardening
    order: [[kms, kms dsse], [aes256]]
    example: {from: KMS, to: AES256}
  - type: aws_ecr_registry_scanning_configuration
    attribute: [scan_type, scan_frequency]
    means: hardening
    order: [[enhanced, continuous scan], [basic, scan on push], [manual]]
    example: {from: ENHANCED, to: BASIC}
  - type: aws_ecrpublic_repository
    attribute: catalog_data.*
    means: cosmetic
    example: {from: Old, to: New}
