types:
  - type: aws_launch_configuration
    class: inert
  - type: aws_ebs_snapshot
    class: data
  - type: [aws_instance, aws_spot_instance_request, aws_autoscaling_group, aws_ec2_transit_gateway]
    class: traffic
  - type: aws_eip
    class: traffic
    traits: [public-address]
  - type: [aws_ami_launch_permission, aws_snapshot_create_volume_permission]
    class: access
    traits: [grant]
  - type: aws_lightsail_static_ip
    class: traffic
    traits: [public-address]
  - type: aws_ec2_transit_gateway_route
    class: traffic
    traits: [route-table]
  - type: aws_ebs_encryption_by_default
    class: guard
    guards: encryption
  - type: aws_dlm_lifecycle_policy
    class: guard
    guards: backups

settings:
  - type: aws_ebs_encryption_by_default
    attribute: enabled
    means: encryption
    safe: on
    example: {from: true, to: false}
  - type: aws_dlm_lifecycle_policy
    attribute: state
    means: backups
    safe: on
    example: {from: ENABLED, to: DISABLED}
  - type: aws_ec2_instance_state
    attribute: state
    means: running
    safe: on
    example: {from: ENABLED, to: DISABLED}
  - type: aws_autoscaling_group
    attribute: suspended_processes
    means: running
    safe: off
    example: {from: [], to: [Launch]}
  - type: aws_ebs_volume
    attribute: size
    means: storage-size
    safe: higher
    example: {from: 100, to: 20}
  - type: aws_instance
    attribute: [.instance_type, .user_data, .user_data_base64]
    means: machine-size
    example: {from: t3.small, to: t3.large}
