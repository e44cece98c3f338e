types:
  - type: aws_transfer_agreement
    class: access
  - type: aws_transfer_workflow
    class: config
  - type: aws_transfer_web_app_customization
    class: cosmetic

settings:
  - type: aws_transfer_server
    attribute: .protocols
    means: encryption
    unsafe: ftp
    example: {from: [SFTP], to: [SFTP, FTP]}
  - type: aws_transfer_server
    attribute: endpoint_type
    means: endpoint
    order: [[vpc, vpc endpoint], [public]]
    example: {from: VPC, to: PUBLIC}
  - type: aws_transfer_server
    attribute: logging_role
    means: logging
    safe: on
    example: {from: transfer-logs, to: null}
  - type: aws_transfer_server
    attribute: sftp_authentication_methods
    means: hardening
    order: [[public key and password], [public key], [public key or password, password]]
    example: {from: PUBLIC_KEY, to: PASSWORD}
  - type: aws_transfer_server
    attribute: [directory_listing_optimization, set_stat_option]
    means: tuning
    example: {from: ENABLED, to: DISABLED}
  - type: [aws_transfer_user, aws_transfer_access]
    attribute: [.home_directory, home_directory_mappings.target]
    means: scope
    safe: narrower
    example: {from: /files/partners/acme, to: /files}
