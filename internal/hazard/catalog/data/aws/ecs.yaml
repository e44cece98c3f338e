types:
  - type: aws_ecs_task_definition
    class: config
    traits: [revision]
  - type: [aws_ecs_cluster, aws_ecs_capacity_provider, aws_ecs_cluster_capacity_providers, aws_ecs_task_set]
    class: traffic
  - type: aws_ecs_service
    class: traffic
    traits: [workload]
  - type: aws_ecs_account_setting_default
    class: config

settings:
  - type: aws_ecs_cluster
    named: containerInsights
    means: logging
    safe: on
    example: {from: on, to: off}
  - type: aws_ecs_service
    attribute: task_definition
    means: release
    example: {from: "web:41", to: "web:42"}
  - type: aws_ecs_service
    attribute: force_new_deployment
    means: tuning
    example: {from: false, to: true}
  - type: aws_ecs_service
    attribute: [deployment_maximum_percent, availability_zone_rebalancing, ordered_placement_strategy.*]
    means: tuning
    example: {from: 200, to: 150}
  - type: aws_ecs_service
    attribute: deployment_minimum_healthy_percent
    means: redundancy
    safe: higher
    example: {from: 100, to: 0}
  - type: aws_ecs_service
    attribute: load_balancer.target_group_arn
    means: destination
    example: {from: web-blue, to: web-green}
  - type: aws_ecs_cluster
    attribute: execute_command_configuration.logging
    means: audit
    safe: on
    example: {from: OVERRIDE, to: NONE}
  - type: [aws_ecs_service, aws_ecs_capacity_provider]
    attribute: [canary_percent, step_percent, scale_in_after, volume_initialization_rate, access_log_configuration.format]
    means: tuning
    example: {from: 10, to: 20}
