types:
  - type: aws_ecs_task_definition
    class: inert
  - type: aws_ecs_cluster
    class: traffic
  - type: aws_ecs_service
    class: traffic
    traits: [workload]

settings:
  - type: aws_ecs_cluster
    named: containerInsights
    means: logging
    safe: on
    example: {from: on, to: off}
  - type: aws_ecs_service
    attribute: task_definition
    means: release
    example: {from: blue, to: green}
