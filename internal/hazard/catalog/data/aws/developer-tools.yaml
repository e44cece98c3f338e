types:
  - type: aws_codecommit_repository
    class: data

settings:
  - type: aws_codebuild_project
    attribute: encryption_disabled
    means: encryption
    safe: off
    example: {from: false, to: true}
  - type: aws_amplify_*
    attribute: enable_basic_auth
    means: authentication
    safe: on
    example: {from: true, to: false}
