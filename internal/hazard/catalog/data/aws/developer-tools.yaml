types:
  - type: [aws_codecommit_repository, aws_codeartifact_domain, aws_cloud9_environment_ec2, aws_codecatalyst_dev_environment]
    class: data
  - type: [aws_codebuild_project, aws_codebuild_fleet, aws_codebuild_report_group, aws_codedeploy_app, aws_codedeploy_deployment_group,
           aws_codepipeline, aws_codepipeline_custom_action_type, aws_imagebuilder_component, aws_imagebuilder_container_recipe,
           aws_imagebuilder_image_recipe, aws_imagebuilder_workflow, aws_imagebuilder_image_pipeline, aws_devicefarm_device_pool,
           aws_devicefarm_upload]
    class: config
  - type: [aws_codecommit_trigger, aws_codegurureviewer_repository_association, aws_imagebuilder_distribution_configuration,
           aws_imagebuilder_lifecycle_policy]
    class: config
    traits: [joins]
  - type: [aws_codeconnections_host, aws_codestarconnections_host]
    class: traffic
    traits: [joins]
  - type: aws_codebuild_source_credential
    class: access
    traits: [secret]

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
  - type: aws_codebuild_project
    attribute: project_visibility
    means: exposure
    unsafe: public_read
    example: {from: PRIVATE, to: PUBLIC_READ}
  - type: aws_codebuild_project
    attribute: [badge_enabled, report_build_status, fetch_submodules]
    means: tuning
    example: {from: false, to: true}
  - type: aws_codebuild_project
    attribute: [compute_type, git_clone_depth, cache.modes, build_timeout, queued_timeout]
    means: tuning
    example: {from: BUILD_GENERAL1_SMALL, to: BUILD_GENERAL1_MEDIUM}
  - type: aws_codebuild_project
    attribute: [cloudwatch_logs.status, s3_logs.status]
    means: logging
    safe: on
    example: {from: ENABLED, to: DISABLED}
  - type: aws_codebuild_webhook
    attribute: requires_comment_approval
    means: review
    safe: on
    example: {from: ALL_PULL_REQUESTS, to: DISABLED}
  - type: aws_codepipeline_webhook
    attribute: .authentication
    means: authentication
    unsafe: unauthenticated
    example: {from: GITHUB_HMAC, to: UNAUTHENTICATED}
  - type: aws_imagebuilder_image*
    attribute: image_tests_enabled
    means: hardening
    safe: on
    example: {from: true, to: false}
  - type: aws_imagebuilder_lifecycle_policy
    attribute: amis.is_public
    means: unknown
    example: {from: false, to: true}
  - type: aws_imagebuilder_distribution_configuration
    attribute: launch_permission.user_groups
    means: exposure
    unsafe: all
    example: {from: [], to: [all]}
  - type: aws_imagebuilder_infrastructure_configuration
    attribute: http_tokens
    means: authentication
    safe: on
    example: {from: required, to: optional}
  - type: aws_codebuild_project
    attribute: [cache.type, timeout_in_mins, combine_artifacts]
    means: tuning
    example: {from: NO_CACHE, to: LOCAL}
