# How CloudTrail knows an object. The first entry that fits a type counts.
logs:
  # Other calls name these too, and change nothing of them: RunInstances names a subnet and a security group.
  - {type: [aws_security_group, aws_default_security_group], name: id, service: ec2, calls: ["*SecurityGroup*", "*Tags"]}
  - {type: [aws_vpc, aws_default_vpc], name: id, service: ec2, calls: ["*Vpc", "*VpcAttribute", "*VpcCidrBlock", "*VpcTenancy", "*Tags"]}
  - {type: [aws_subnet, aws_default_subnet], name: id, service: ec2, calls: ["*Subnet*", "*Tags"]}
  - {type: [aws_route_table, aws_default_route_table], name: id, service: ec2, calls: ["*Route*", "*Tags"]}
  - {type: [aws_network_acl, aws_default_network_acl], name: id, service: ec2, calls: ["*NetworkAcl*", "*Tags"]}
  - {type: [aws_internet_gateway, aws_nat_gateway, aws_vpn_gateway, aws_ec2_transit_gateway], name: id, service: ec2,
     calls: ["*Gateway", "*Tags"]}
  - {type: aws_launch_template, name: id, service: ec2, calls: ["*LaunchTemplate*", "*Tags"]}
  - {type: aws_ami, name: id, service: ec2, calls: ["*Image*", "*Tags"]}
  - {type: aws_ebs_snapshot, name: id, service: ec2, calls: ["*Snapshot*", "*Tags"]}
  - {type: aws_ebs_volume, name: id, service: ec2, calls: ["*Volume*", "*Tags"]}
  - {type: aws_instance, name: id, service: ec2, calls: ["*Instance*", "*Volume", "*Address", "*NetworkInterface", "*Tags"]}
  - {type: aws_key_pair, name: key_name, service: ec2, calls: ["*KeyPair", "*Tags"]}

  - type: [aws_security_group_rule, aws_vpc_security_group_*_rule]
    part_of: security_group_id
    service: ec2
    calls: ["*SecurityGroup*gress", ModifySecurityGroupRules, DeleteSecurityGroup]
  - {type: aws_route, part_of: route_table_id, service: ec2, calls: "*Route"}
  - {type: [aws_route_table_association, aws_main_route_table_association], part_of: route_table_id, service: ec2,
     calls: ["*ssociateRouteTable", ReplaceRouteTableAssociation]}
  - {type: aws_network_acl_rule, part_of: network_acl_id, service: ec2, calls: "*NetworkAclEntry"}
  - {type: aws_volume_attachment, part_of: volume_id, service: ec2, calls: "*tachVolume"}
  - {type: aws_ec2_tag, part_of: resource_id, service: ec2, calls: "*Tags"}
  - {type: aws_ami_launch_permission, part_of: image_id, service: ec2, calls: "*ImageAttribute"}
  - {type: aws_snapshot_create_volume_permission, part_of: snapshot_id, service: ec2, calls: "*SnapshotAttribute"}

  - {type: aws_iam_role, name: name, service: iam, calls: ["*Role", "*RolePolicy", "*RoleDescription", "*RolePermissionsBoundary"]}
  - {type: aws_iam_policy, name: arn, service: iam, calls: [Create*, Delete*, SetDefaultPolicyVersion, "*agPolicy"]}
  - {type: [aws_iam_openid_connect_provider, aws_iam_saml_provider], name: arn, service: iam}
  - {type: [aws_iam_user, aws_iam_group], name: name, service: iam}
  - {type: aws_iam_role_policy_attachment, part_of: role, with: policy_arn, service: iam, calls: "*tachRolePolicy"}
  - {type: aws_iam_user_policy_attachment, part_of: user, with: policy_arn, service: iam, calls: "*tachUserPolicy"}
  - {type: aws_iam_group_policy_attachment, part_of: group, with: policy_arn, service: iam, calls: "*tachGroupPolicy"}
  - {type: aws_iam_policy_attachment, part_of: policy_arn, service: iam, calls: "*tach*Policy"}
  - {type: aws_iam_role_policy, part_of: role, service: iam, calls: [PutRolePolicy, DeleteRolePolicy]}
  - {type: aws_iam_user_policy, part_of: user, service: iam, calls: [PutUserPolicy, DeleteUserPolicy]}
  - {type: aws_iam_group_policy, part_of: group, service: iam, calls: [PutGroupPolicy, DeleteGroupPolicy]}
  - {type: aws_iam_*_exclusive, part_of: [role_name, user_name, group_name], service: iam,
     calls: ["*tach*Policy", Put*Policy, Delete*Policy]}
  - {type: aws_iam_access_key, part_of: user, service: iam, calls: "*AccessKey"}
  - {type: aws_iam_user_login_profile, part_of: user, service: iam, calls: "*LoginProfile"}
  - {type: [aws_iam_user_group_membership, aws_iam_group_membership], part_of: [user, group], service: iam, calls: "*User*Group"}

  - {type: aws_s3_bucket, name: bucket, service: s3}
  - {type: aws_s3_bucket_policy, part_of: bucket, service: s3, calls: ["*BucketPolicy", DeleteBucket]}
  - {type: aws_s3_bucket_acl, part_of: bucket, service: s3, calls: ["*BucketAcl", "*Bucket"]}
  - {type: aws_s3_bucket_public_access_block, part_of: bucket, service: s3, calls: ["*PublicAccessBlock", DeleteBucket]}
  - {type: aws_s3_bucket_versioning, part_of: bucket, service: s3, calls: ["*BucketVersioning", DeleteBucket]}
  - {type: aws_s3_bucket_server_side_encryption_configuration, part_of: bucket, service: s3, calls: ["*BucketEncryption", DeleteBucket]}
  - {type: aws_s3_bucket_lifecycle_configuration, part_of: bucket, service: s3, calls: ["*BucketLifecycle*", DeleteBucket]}
  - {type: aws_s3_bucket_logging, part_of: bucket, service: s3, calls: ["*BucketLogging", DeleteBucket]}
  - {type: [aws_s3_bucket_object, aws_s3_object, aws_dynamodb_table_item]} # the event history has no calls about data
  - {type: aws_s3_bucket_*, part_of: bucket, service: s3}

  - {type: aws_lambda_function, name: function_name, service: lambda}
  - {type: aws_lambda_permission, part_of: function_name, service: lambda, calls: "*Permission*"}
  - {type: aws_lambda_function_url, part_of: function_name, service: lambda, calls: "*FunctionUrlConfig*"}
  - {type: aws_sqs_queue, name: [url, arn], service: sqs}
  - {type: aws_sqs_queue_*policy, part_of: queue_url, service: sqs, calls: [SetQueueAttributes, "*Permission", DeleteQueue]}
  - {type: aws_sns_topic, name: arn, service: sns, calls: ["*Topic*", "*Permission", "*agResource", PutDataProtectionPolicy]}
  - {type: aws_sns_topic_policy, part_of: arn, service: sns, calls: [SetTopicAttributes, "*Permission", DeleteTopic]}
  - {type: aws_sns_topic_subscription, part_of: topic_arn, service: sns, calls: "*ubscri*"}
  - {type: aws_kms_key, name: arn, service: kms,
     calls: ["*Key", PutKeyPolicy, "*KeyDeletion", "*KeyRotation", UpdateKeyDescription, "*agResource"]}
  - {type: aws_kms_key_policy, part_of: key_id, service: kms, calls: PutKeyPolicy}
  - {type: aws_secretsmanager_secret, name: arn, service: secretsmanager}
  - {type: aws_secretsmanager_secret_*, part_of: [secret_arn, secret_id], service: secretsmanager}
  - {type: aws_ecr_*_policy, part_of: repository, service: ecr, calls: "*Policy"}
  - {type: aws_ecr_repository, name: name, service: ecr, calls: ["*Repository*", Put*Configuration, PutImageTagMutability, "*agResource"]}
  - {type: aws_cloudwatch_log_group, name: name, service: logs, calls: ["*LogGroup*", "*RetentionPolicy", "*KmsKey", "*agResource"]}
  - {type: aws_cloudwatch_*_alarm, name: alarm_name, service: monitoring}
  - {type: [aws_lb, aws_alb, aws_lb_listener, aws_lb_listener_rule], name: arn, service: elasticloadbalancing}
  - {type: aws_lb_target_group, name: arn, service: elasticloadbalancing, calls: ["*TargetGroup*", "*Tags"]}
  - {type: aws_lb_target_group_attachment, part_of: target_group_arn, service: elasticloadbalancing, calls: "*egisterTargets"}
  - {type: aws_route53_zone, name: zone_id, service: route53, calls: ["*HostedZone*", ChangeTagsForResource]}
  - {type: aws_route53_record, part_of: zone_id, service: route53, calls: ChangeResourceRecordSets}
  - {type: aws_cloudfront_distribution, name: id, service: cloudfront}
