provider: aws
name: AWS
account: {data: aws_caller_identity, attribute: account_id, service: sts}
region: {data: aws_region, attribute: id}
region_setting: region
settings: {max_retries: 4} # the provider's own 25 would wait an hour for a service that is down
endpoints: endpoints
endpoint_variable: AWS_ENDPOINT_URL
denied: 'AccessDenied|UnauthorizedOperation|AuthorizationError|StatusCode: 403|not authorized'
absent: "StatusCode: 404|couldn't find resource"
call: 'operation error [\w -]+: ([A-Z][A-Za-z0-9]+),'
place_attribute: arn
place: '^arn:[^:]*:[^:]*:([^:]*):(\d{12})?:'
created: [create_date, creation_date, created_at]
unnamed: [id, region, tags_all, name_prefix, bucket_prefix]

tags:
  data: aws_resourcegroupstaggingapi_resources
  service: resourcegroupstaggingapi
  filter: resource_type_filters
  entries: resource_tag_mapping_list
  id: resource_arn
  name: '^arn:(?:[^:]*:){4}(?:[a-z-]+[:/])?/?(.*)$'

made_tags:
  "aws:cloudformation:*": ["*"]
  "aws:autoscaling:*": ["*"]
  "aws:ec2:fleet-id": ["*"]
  "aws:ec2spot:*": ["*"]
  "aws:eks:*": ["*"]
  "aws:elasticmapreduce:*": ["*"]
  "aws:secretsmanager:owningService": ["*"]
  "aws-cdk:bootstrap-role": ["*"]
  "elasticbeanstalk:environment-id": ["*"]
  "GuardDutyManaged": ["true"]
  "eks:cluster-name": ["*"]
  "eks:eks-cluster-name": ["*"]
  "kubernetes.io/cluster/*": [owned] # people tag their own networks "shared"
  "kubernetes.io/service-name": ["*"]
  "kubernetes.io/created-for/*": ["*"]
  "elbv2.k8s.aws/cluster": ["*"]
  "ebs.csi.aws.com/cluster": ["*"]
  "karpenter.sh/nodeclaim": ["*"]
  "karpenter.sh/nodepool": ["*"]

# A data source stands in for a list that the provider lacks, or for which it reads every object.
kinds:
  # Identities
  - type: aws_iam_user
    service: iam
    global: true
    key: [name]
    judged: true
    is: identity
    made:
      # IAM keeps no tag of CloudFormation's, which names a resource STACK-LogicalId-RANDOM. An end that could be a word is no evidence.
      - &named_by_cloudformation
        name: '^[A-Za-z][\w-]*-[A-Z][A-Za-z0-9]*-[A-Za-z0-9]{12,13}$'
        id: '-([a-z]{0,3}[A-Z0-9])+[a-z]{0,3}$'
        arn: '-[A-Za-z0-9]*\d[A-Z0-9]*[A-Za-z][A-Za-z0-9]*$'
    delete: ["aws iam delete-user --user-name {name}"]
    needs: [iam:ListUsers, iam:GetUser]
  - type: aws_iam_access_key
    service: iam
    global: true
    from: {objects: true}
    key: [id]
    name: "{user}/{id|end}"
    is: credential
    part_of: {type: aws_iam_user, attribute: user}
    delete: # a report shows only the end of a key's ID
      - >-
        aws iam delete-access-key --user-name {user} --access-key-id
        "$(aws iam list-access-keys --user-name {user} --query "AccessKeyMetadata[?ends_with(AccessKeyId, '{id|end}')].AccessKeyId" --output text)"
    needs: [iam:ListAccessKeys]
  - type: aws_iam_user_login_profile
    service: iam
    global: true
    from: {read: aws_iam_user_login_profile}
    key: [user]
    is: credential
    part_of: {type: aws_iam_user, attribute: user}
    delete: ["aws iam delete-login-profile --user-name {user}"]
    needs: [iam:GetLoginProfile]
  - type: aws_iam_user_policy_attachment
    service: iam
    global: true
    key: [user, policy_arn]
    also:
      - {type: aws_iam_policy_attachment, key: [users, policy_arn]}
      - {type: aws_iam_user_policy_attachments_exclusive, key: [user_name, policy_arns]}
    name: "{user}/{policy_arn|last}"
    import: "{user}/{policy_arn}"
    part_of: {type: aws_iam_user, attribute: user}
    delete: ["aws iam detach-user-policy --user-name {user} --policy-arn {policy_arn}"]
    needs: [iam:ListAttachedUserPolicies]
  - type: aws_iam_user_policy
    service: iam
    global: true
    from: {read: aws_iam_user_policies_exclusive, attribute: policy_names}
    key: [user, name]
    import: "{user}:{name}"
    judged: true
    part_of: {type: aws_iam_user, attribute: user}
    delete: ["aws iam delete-user-policy --user-name {user} --policy-name {name}"]
    needs: [iam:ListUserPolicies, iam:GetUserPolicy]
  - type: aws_iam_group
    service: iam
    global: true
    from: {list: aws_iam_group_policy_attachment, attribute: group}
    hidden: true
    key: [name]
    judged: true
    is: identity
    made: [*named_by_cloudformation]
    delete: ["aws iam delete-group --group-name {name}"]
    needs: [iam:ListGroups, iam:GetGroup]
  - type: aws_iam_group_policy_attachment
    service: iam
    global: true
    key: [group, policy_arn]
    also:
      - {type: aws_iam_policy_attachment, key: [groups, policy_arn]}
      - {type: aws_iam_group_policy_attachments_exclusive, key: [group_name, policy_arns]}
    name: "{group}/{policy_arn|last}"
    import: "{group}/{policy_arn}"
    part_of: {type: aws_iam_group, attribute: group}
    delete: ["aws iam detach-group-policy --group-name {group} --policy-arn {policy_arn}"]
    needs: [iam:ListAttachedGroupPolicies]
  - type: aws_iam_group_policy
    service: iam
    global: true
    from: {read: aws_iam_group_policies_exclusive, attribute: policy_names}
    key: [group, name]
    import: "{group}:{name}"
    judged: true
    part_of: {type: aws_iam_group, attribute: group}
    delete: ["aws iam delete-group-policy --group-name {group} --policy-name {name}"]
    needs: [iam:ListGroupPolicies, iam:GetGroupPolicy]
  - type: aws_iam_user_group_membership
    service: iam
    global: true
    from: {data: aws_iam_group, holder: group_name, attribute: users.user_name}
    key: [groups, user]
    also: [{type: aws_iam_group_membership, key: [group, users]}]
    name: "{user}/{groups}"
    import: "{user}/{groups}"
    part_of: {type: aws_iam_group, attribute: groups}
    delete: ["aws iam remove-user-from-group --user-name {user} --group-name {groups}"]
  - type: aws_iam_role
    service: iam
    global: true
    from: {objects: true}
    key: [name]
    judged: true
    is: identity
    made:
      - {path: '^/aws-(service-role|reserved)/'}
      - {name: '^(OrganizationAccountAccessRole|AWSControlTower\w+|aws-controltower-[\w-]+|stacksets-exec-[0-9a-f]{32})$'}
      - {name: '^cdk-\w+-[a-z-]+-role-\d{12}-[a-z0-9-]+$'}
      - *named_by_cloudformation
    never_made: {assume_role_policy: '"(AWS|Principal)":\s*(\[[^\]]*)?"\*"'} # no service lets anyone assume its role
    delete:
      - "aws iam detach-role-policy --role-name {name} --policy-arn {managed_policy_arns}"
      - "aws iam delete-role-policy --role-name {name} --policy-name {inline_policy.name}"
      - "aws iam delete-role --role-name {name}"
    needs: [iam:ListRoles, iam:GetRole, iam:ListRolePolicies, iam:GetRolePolicy, iam:ListAttachedRolePolicies]
  - type: aws_iam_policy
    service: iam
    global: true
    key: [arn]
    name: "{arn|last}"
    judged: true
    made: [*named_by_cloudformation]
    delete: ["aws iam delete-policy --policy-arn {arn}"]
    needs: [iam:ListPolicies, iam:GetPolicy, iam:GetPolicyVersion]

  # Data
  - type: aws_db_instance
    service: rds
    from: {data: aws_db_instances, attribute: instance_identifiers}
    key: [identifier]
    also: [{type: aws_rds_cluster_instance, key: [identifier]}, {type: aws_docdb_cluster_instance, key: [identifier]}, {type: aws_neptune_cluster_instance, key: [identifier]}]
    tagged: rds:db
    written: [engine, allocated_storage, storage_encrypted]
    judged: true
    inside: {db_subnet_group_name: aws_db_subnet_group, vpc_security_group_ids: aws_security_group}
    made: [{identifier: '^application-autoscaling-[0-9a-f-]{36}$'}]
    delete: ["aws rds delete-db-instance --region {region} --db-instance-identifier {identifier} --final-db-snapshot-identifier {identifier}-final"]
    needs: [rds:DescribeDBInstances]
  - type: aws_rds_cluster
    service: rds
    from: {data: aws_rds_clusters, attribute: cluster_identifiers}
    key: [cluster_identifier]
    also: [{type: aws_docdb_cluster, key: [cluster_identifier]}, {type: aws_neptune_cluster, key: [cluster_identifier]}]
    tagged: rds:cluster
    judged: true
    inside: {db_subnet_group_name: aws_db_subnet_group, vpc_security_group_ids: aws_security_group}
    delete: ["aws rds delete-db-cluster --region {region} --db-cluster-identifier {cluster_identifier} --final-db-snapshot-identifier {cluster_identifier}-final"]
    needs: [rds:DescribeDBClusters, rds:DescribeGlobalClusters]
  - type: aws_db_subnet_group
    service: rds
    key: [name]
    also: [{type: aws_docdb_subnet_group, key: [name]}, {type: aws_neptune_subnet_group, key: [name]}]
    tagged: rds:subgrp
    made: [{name: '^default(-vpc-[0-9a-f]+)?$'}]
    delete: ["aws rds delete-db-subnet-group --region {region} --db-subnet-group-name {name}"]
    needs: [rds:DescribeDBSubnetGroups]
  - type: aws_s3_bucket
    service: s3
    shared: true
    key: [bucket]
    tagged: s3
    judged: true
    delete: ["aws s3api delete-bucket --region {region} --bucket {bucket}"]
    needs: [s3:ListAllMyBuckets, s3:ListBucket, "s3:GetBucket*", "s3:Get*Configuration", s3:ListTagsForResource]
  - type: aws_dynamodb_table
    service: dynamodb
    shared: true # as its replicas are
    key: [name]
    tagged: dynamodb:table
    delete: ["aws dynamodb delete-table --region {region} --table-name {name}"]
    needs: [dynamodb:ListTables]
  - type: aws_ebs_volume
    service: ec2
    from: {objects: true}
    key: [id]
    tagged: ec2:volume
    written: [size]
    made_in: {id: {data: aws_ebs_volumes, attribute: ids, arguments: {filter: [{name: status, values: [in-use]}]}}} # it goes with its instance
    delete: ["aws ec2 delete-volume --region {region} --volume-id {id}"]
    needs: [ec2:DescribeVolumes]
  - type: aws_ami_launch_permission
    service: ec2
    from: {data: aws_ami_ids, attribute: ids, arguments: {owners: [self], executable_users: [all]}}
    key: [image_id]
    import: "GROUP-all-{image_id}"
    given: {group: all}
    name: "{image_id}"
    is: public
    delete: ["aws ec2 reset-image-attribute --region {region} --image-id {image_id} --attribute launchPermission"]
    needs: [ec2:DescribeImages]
  - type: aws_ecr_repository
    service: ecr
    key: [name]
    tagged: ecr:repository
    delete: ["aws ecr delete-repository --region {region} --repository-name {name}"]
    needs: [ecr:DescribeRepositories]
  - type: aws_ecr_repository_policy
    service: ecr
    from: {objects: true}
    key: [repository]
    part_of: {type: aws_ecr_repository, attribute: repository}
    made: [{policy: '^\{"Statement":\[\{[^\[\]]*(\[[^\]]*\][^\[\]]*)*"Sid":"LambdaECRImageRetrievalPolicy"\}\],"Version":"[\d-]+"\}$'}]
    delete: ["aws ecr delete-repository-policy --region {region} --repository-name {repository}"]
    needs: [ecr:GetRepositoryPolicy]

  # Secrets
  - type: aws_kms_key
    service: kms
    from: {objects: true}
    omits_denied: true
    key: [id]
    also: [{type: aws_kms_replica_key, key: [id]}, {type: aws_kms_external_key, key: [id]}, {type: aws_kms_replica_external_key, key: [id]}]
    tagged: kms:key
    delete: ["aws kms schedule-key-deletion --region {region} --key-id {id}"]
    needs: [kms:ListKeys, kms:DescribeKey, kms:GetKeyPolicy, kms:GetKeyRotationStatus, kms:ListResourceTags]
  - type: aws_secretsmanager_secret
    service: secretsmanager
    from: {data: aws_secretsmanager_secrets, attribute: arns}
    key: [arn]
    name: "{arn|tail}"
    tagged: secretsmanager:secret
    judged: true
    made: [{arn: ':secret:[a-z-]+!'}] # only a service can put a ! in a name
    delete: ["aws secretsmanager delete-secret --region {region} --secret-id {arn}"]
    needs: [secretsmanager:ListSecrets, secretsmanager:DescribeSecret, secretsmanager:GetResourcePolicy]
  - type: aws_ssm_parameter
    service: ssm
    from: {data: aws_ssm_parameters_by_path, attribute: names, arguments: {path: /, recursive: true, with_decryption: false}}
    key: [name|bare]
    tagged: ssm:parameter
    made: [{name: '^/(aws|cdk-bootstrap)/'}]
    delete: ["aws ssm delete-parameter --region {region} --name {name}"]
    needs: [ssm:GetParametersByPath]

  # What runs
  - type: aws_instance
    service: ec2
    from: {data: aws_instances, attribute: ids, arguments: {instance_state_names: [pending, running, stopping, stopped]}}
    key: [id]
    also: [{type: aws_spot_instance_request, key: [spot_instance_id]}, {type: aws_ec2_fleet, key: [fleet_instance_set.instance_ids]}]
    tagged: ec2:instance
    judged: true
    written: [ami, instance_type]
    is: reachable
    when: {public_ip: .}
    inside: {subnet_id: aws_subnet, vpc_security_group_ids: aws_security_group}
    made_in:
      id:
        data: aws_instances
        attribute: ids
        arguments:
          instance_state_names: [pending, running, stopping, stopped]
          filter: [{name: tag-key, values: ["aws:autoscaling:groupName"]}]
    delete: ["aws ec2 terminate-instances --region {region} --instance-ids {id}"]
    needs: [ec2:DescribeInstances, "ec2:DescribeInstance*", ec2:DescribeTags, ec2:DescribeNetworkInterfaces]
  - type: aws_autoscaling_group
    service: autoscaling
    from: {data: aws_autoscaling_groups, attribute: names}
    key: [name]
    also: [{type: aws_eks_node_group, key: [resources.autoscaling_groups.name]}]
    judged: true
    inside: {vpc_zone_identifier: aws_subnet}
    made_in:
      name:
        data: aws_autoscaling_groups
        attribute: names
        arguments: {filter: [{name: tag-key, values: ["aws:cloudformation:stack-name", "eks:nodegroup-name", AWSBatchServiceTag]}]}
    delete: ["aws autoscaling delete-auto-scaling-group --region {region} --auto-scaling-group-name {name}"]
    needs: [autoscaling:DescribeAutoScalingGroups, autoscaling:DescribeTrafficSources]
  - type: aws_lambda_function
    service: lambda
    from: {data: aws_lambda_functions, attribute: function_names}
    key: [function_name]
    tagged: lambda:function
    judged: true
    inside: {vpc_config.subnet_ids: aws_subnet, role|last: aws_iam_role}
    made: [{function_name: '^(cwsyn-|aws-controltower-)'}]
    delete: ["aws lambda delete-function --region {region} --function-name {function_name}"]
    needs: [lambda:ListFunctions, lambda:GetFunction, lambda:GetFunctionCodeSigningConfig, lambda:ListVersionsByFunction]
  - type: aws_lambda_permission
    service: lambda
    from: {holder: function_name, objects: true}
    key: [function_name|last, statement_id]
    import: "{function_name}<<:{qualifier}>>/{statement_id}"
    part_of: {type: aws_lambda_function, attribute: function_name}
    made: [{statement_id: '^FunctionURLAllow(PublicAccess|InvokeAction)$'}] # the provider adds those with a URL, which has its own entry
    delete: ["aws lambda remove-permission --region {region} --function-name {function_name}<< --qualifier {qualifier}>> --statement-id {statement_id}"]
    needs: [lambda:GetPolicy]
  - type: aws_lambda_function_url
    service: lambda
    from: {read: aws_lambda_function_url}
    key: [function_name|last]
    is: public
    when: {authorization_type: ^NONE$}
    part_of: {type: aws_lambda_function, attribute: function_name}
    delete: ["aws lambda delete-function-url-config --region {region} --function-name {function_name}"]
    needs: [lambda:GetFunctionUrlConfig]
  - type: aws_lambda_event_source_mapping
    service: lambda
    key: [uuid]
    judged: true
    inside: {function_arn: "*", event_source_arn: "*"}
    tagged: lambda:event-source-mapping
    delete: ["aws lambda delete-event-source-mapping --region {region} --uuid {uuid}"]
    needs: [lambda:ListEventSourceMappings, lambda:GetEventSourceMapping, lambda:ListTags]
  - type: aws_eks_cluster
    service: eks
    key: [name]
    tagged: eks:cluster
    judged: true
    is: reachable
    when: {vpc_config.endpoint_public_access: "true"}
    inside: {vpc_config.subnet_ids: aws_subnet}
    delete: ["aws eks delete-cluster --region {region} --name {name}"]
    needs: [eks:ListClusters, eks:DescribeCluster]
  - type: aws_ecs_cluster
    service: ecs
    from: {data: aws_ecs_clusters, attribute: cluster_arns}
    key: [arn]
    name: "{arn|last}"
    import: "{arn|last}"
    also: [{type: aws_batch_compute_environment, key: [ecs_cluster_arn]}]
    delete: ["aws ecs delete-cluster --region {region} --cluster {arn}"]
    needs: [ecs:ListClusters]
  - type: aws_cloudwatch_log_group
    service: logs
    key: [name]
    tagged: logs:log-group
    made: [{name: '^(/aws[/-]|API-Gateway-Execution-Logs_|RDSOSMetrics$)'}]
    delete: ["aws logs delete-log-group --region {region} --log-group-name {name}"]
    needs: [logs:DescribeLogGroups]

  # Messages
  - type: aws_sqs_queue
    service: sqs
    from: {data: aws_sqs_queues, attribute: queue_urls}
    key: [url|last]
    import: "{url}"
    tagged: sqs
    judged: true
    skips_import: true # which takes only the public endpoint's URLs
    delete: ["aws sqs delete-queue --region {region} --queue-url {url}"]
    needs: [sqs:ListQueues, sqs:GetQueueAttributes, sqs:ListQueueTags]
  - type: aws_sns_topic
    service: sns
    key: [arn]
    name: "{arn|last}"
    tagged: sns
    judged: true
    delete: ["aws sns delete-topic --region {region} --topic-arn {arn}"]
    needs: [sns:ListTopics, sns:GetTopicAttributes, sns:ListTagsForResource]
  - type: aws_sns_topic_subscription
    service: sns
    from: {holder: topic_arn, objects: true}
    key: [arn]
    name: "{topic_arn|last}/{arn|end}"
    part_of: {type: aws_sns_topic, attribute: topic_arn, only_managed: true}
    made: [{endpoint: '^https://global\.sns-api\.chatbot\.amazonaws\.com$'}]
    delete: ["aws sns unsubscribe --region {region} --subscription-arn {arn}"]
    needs: [sns:ListSubscriptionsByTopic, sns:GetSubscriptionAttributes]
  - type: aws_cloudwatch_event_rule
    service: events
    key: [name]
    import: "default/{name}"
    tagged: events:rule
    judged: true
    made: [{name: '^(DO-NOT-DELETE|StepFunctionsGetEventsFor|aws-controltower-|AWSControlTower)|ManagedRule'}] # the provider leaves out a rule's ManagedBy
    delete: ["aws events delete-rule --region {region} --name {name}"]
    needs: [events:ListRules, events:DescribeRule, events:ListTagsForResource]
  - type: aws_cloudwatch_event_target
    service: events
    from: {holder: rule, objects: true, arguments: {event_bus_name: default}}
    key: [rule, target_id]
    part_of: {type: aws_cloudwatch_event_rule, attribute: rule}
    inside: {arn: "*"}
    delete: ["aws events remove-targets --region {region} --rule {rule} --ids {target_id}"]
    needs: [events:ListTargetsByRule]

  # Networks
  - type: aws_vpc
    service: ec2
    key: [id]
    also: [{type: aws_default_vpc, key: [id]}]
    tagged: ec2:vpc
    delete: ["aws ec2 delete-vpc --region {region} --vpc-id {id}"]
    needs: [ec2:DescribeVpcs]
  - type: aws_subnet
    service: ec2
    from: {objects: true}
    key: [id]
    also: [{type: aws_default_subnet, key: [id]}]
    tagged: ec2:subnet
    written: [cidr_block]
    inside: {vpc_id: aws_vpc}
    delete: ["aws ec2 delete-subnet --region {region} --subnet-id {id}"]
    needs: [ec2:DescribeSubnets]
  - type: aws_security_group
    service: ec2
    from: {data: aws_security_groups, attribute: ids}
    key: [id]
    also:
      - {type: aws_default_security_group, key: [id]}
      - {type: aws_eks_cluster, key: [vpc_config.cluster_security_group_id]}
      - {type: aws_eks_node_group, key: [resources.remote_access_security_group_id]}
      - {type: aws_directory_service_directory, key: [security_group_id]}
      - {type: aws_elb, key: [source_security_group_id]}
    tagged: ec2:security-group
    judged: true
    written: [description]
    unjudged: [egress] # every new group lets all traffic out
    inside: {vpc_id: aws_vpc}
    default: {name: ^default$}
    rules:
      blocks: ingress
      key: [protocol, from_port, to_port]
      lists: [cidr_blocks, ipv6_cidr_blocks]
      also:
        - {type: aws_security_group_rule, when: {type: ^ingress$}, key: [security_group_id, protocol, from_port, to_port, cidr_blocks]}
        - {type: aws_security_group_rule, when: {type: ^ingress$}, key: [security_group_id, protocol, from_port, to_port, ipv6_cidr_blocks]}
        - {type: aws_vpc_security_group_ingress_rule, key: [security_group_id, ip_protocol, from_port, to_port, cidr_ipv4]}
        - {type: aws_vpc_security_group_ingress_rule, key: [security_group_id, ip_protocol, from_port, to_port, cidr_ipv6]}
    made: [{name: '^(CloudFront-VPCOrigins-Service-SG|GlobalAccelerator|default_elb_[0-9a-f-]{36})$'}]
    delete: ["aws ec2 delete-security-group --region {region} --group-id {id}"]
    needs: [ec2:DescribeSecurityGroups]
  - type: aws_route_table
    service: ec2
    from: {data: aws_route_tables, attribute: ids}
    key: [id]
    also: [{type: aws_default_route_table, key: [id]}, {type: aws_vpc, key: [default_route_table_id]}, {type: aws_main_route_table_association, key: [original_route_table_id]}]
    tagged: ec2:route-table
    judged: true
    inside: {vpc_id: aws_vpc}
    made_in: {id: {data: aws_route_tables, attribute: ids, arguments: {filter: [{name: association.main, values: ["true"]}]}}}
    delete: ["aws ec2 delete-route-table --region {region} --route-table-id {id}"]
    needs: [ec2:DescribeRouteTables]
  - type: aws_internet_gateway
    service: ec2
    from: {objects: true}
    key: [id]
    tagged: ec2:internet-gateway
    inside: {vpc_id: aws_vpc}
    made_in: {vpc_id: {data: aws_vpcs, attribute: ids, arguments: {filter: [{name: is-default, values: ["true"]}]}}}
    delete:
      - "aws ec2 detach-internet-gateway --region {region} --internet-gateway-id {id} --vpc-id {vpc_id}"
      - "aws ec2 delete-internet-gateway --region {region} --internet-gateway-id {id}"
    needs: [ec2:DescribeInternetGateways]
  - type: aws_nat_gateway
    service: ec2
    from: {objects: true}
    key: [id]
    tagged: ec2:natgateway
    inside: {vpc_id: aws_vpc, subnet_id: aws_subnet}
    delete: ["aws ec2 delete-nat-gateway --region {region} --nat-gateway-id {id}"]
    needs: [ec2:DescribeNatGateways]
  - type: aws_eip
    service: ec2
    from: {objects: true}
    key: [id]
    tagged: ec2:elastic-ip
    inside: {instance: aws_instance}
    delete: ["aws ec2 release-address --region {region} --allocation-id {id}"]
    needs: [ec2:DescribeAddresses]
  - type: aws_vpc_endpoint
    service: ec2
    key: [id]
    also: [{type: aws_networkfirewall_firewall, key: [firewall_status.sync_states.attachment.endpoint_id]}, {type: aws_transfer_server, key: [endpoint_details.vpc_endpoint_id]}]
    tagged: ec2:vpc-endpoint
    judged: true
    unjudged: [policy] # the default one admits everyone, and grants nothing by itself
    inside: {vpc_id: aws_vpc}
    made: [{requester_managed: "true"}]
    delete: ["aws ec2 delete-vpc-endpoints --region {region} --vpc-endpoint-ids {id}"]
    needs: [ec2:DescribeVpcEndpoints, ec2:DescribePrefixLists]
  - type: aws_vpc_peering_connection
    service: ec2
    from: {data: aws_vpc_peering_connections, attribute: ids, arguments: {filter: [{name: status-code, values: [active, pending-acceptance]}]}}
    shared: true
    key: [id]
    also: [{type: aws_vpc_peering_connection_accepter, key: [id]}]
    tagged: ec2:vpc-peering-connection
    judged: true
    inside: {vpc_id: aws_vpc, peer_vpc_id: aws_vpc}
    delete: ["aws ec2 delete-vpc-peering-connection --region {region} --vpc-peering-connection-id {id}"]
    needs: [ec2:DescribeVpcPeeringConnections]

  # What the internet reaches
  - type: aws_lb
    service: elbv2
    key: [arn]
    also: [{type: aws_alb, key: [arn]}]
    name: "{arn|tail}"
    tagged: elasticloadbalancing:loadbalancer
    written: [subnets]
    judged: true
    is: reachable
    when: {internal: "false"}
    inside: {vpc_id: aws_vpc}
    delete: ["aws elbv2 delete-load-balancer --region {region} --load-balancer-arn {arn}"]
    needs: ["elasticloadbalancing:Describe*"]
  - type: aws_lb_listener
    service: elbv2
    from: {holder: load_balancer_arn, objects: true}
    key: [arn]
    also: [{type: aws_alb_listener, key: [arn]}]
    name: "{arn|tail}"
    part_of: {type: aws_lb, attribute: load_balancer_arn, only_managed: true}
    delete: ["aws elbv2 delete-listener --region {region} --listener-arn {arn}"]
  - type: aws_elb
    service: elb
    key: [name]
    tagged: elasticloadbalancing:loadbalancer
    judged: true
    is: reachable
    when: {internal: "false"}
    inside: {subnets: aws_subnet}
    delete: ["aws elb delete-load-balancer --region {region} --load-balancer-name {name}"]
  - type: aws_api_gateway_rest_api
    service: apigateway
    from: {objects: true}
    key: [id]
    tagged: apigateway:restapis
    is: reachable
    when: {endpoint_configuration.types: ^(EDGE|REGIONAL)$}
    delete: ["aws apigateway delete-rest-api --region {region} --rest-api-id {id}"]
    needs: [apigateway:GET]
  - type: aws_apigatewayv2_api
    service: apigatewayv2
    from: {objects: true}
    key: [id]
    tagged: apigateway:apis
    is: reachable
    delete: ["aws apigatewayv2 delete-api --region {region} --api-id {id}"]
  - type: aws_cloudfront_distribution
    service: cloudfront
    global: true
    key: [id]
    also: [{type: aws_cloudfront_multitenant_distribution, key: [id]}]
    tagged: cloudfront:distribution
    judged: true
    is: reachable
    when: {enabled: "true"}
    delete: ["aws cloudfront delete-distribution --id {id} --if-match {etag}"]
    needs: [cloudfront:ListDistributions, cloudfront:GetDistribution, cloudfront:ListTagsForResource]
  - type: aws_route53_zone
    service: route53
    global: true
    key: [zone_id]
    also:
      - {type: aws_route53_records_exclusive, key: [zone_id], whole: true}
      - {type: aws_service_discovery_private_dns_namespace, key: [hosted_zone], whole: true}
      - {type: aws_service_discovery_public_dns_namespace, key: [hosted_zone], whole: true}
    judged: true
    inside: {vpc.vpc_id: aws_vpc}
    delete: ["aws route53 delete-hosted-zone --id {zone_id}"]
    needs: [route53:ListHostedZones, route53:GetHostedZone, route53:ListTagsForResource]
  - type: aws_route53_record
    service: route53
    global: true
    from: {holder: zone_id, objects: true}
    key: [zone_id, fqdn|host, type, set_identifier]
    name: "{fqdn|host}/{type}<</{set_identifier}>>"
    import: "{zone_id}_{fqdn}_{type}<<_{set_identifier}>>"
    part_of: {type: aws_route53_zone, attribute: zone_id, only_managed: true}
    made: [{type: ^SOA$}, {type: ^NS$, ttl: ^172800$}, {records: '\.acm-validations\.aws\.?$'}]
    controlled: {records: heritage=external-dns}
    delete:
      - >-
        aws route53 list-resource-record-sets --hosted-zone-id {zone_id} --output json |
        jq --arg name {fqdn|host}. --arg type {type}<< --arg set {set_identifier}>>
        '{Changes: [.ResourceRecordSets[] | select((.Name | sub("^.052"; "*")) == $name and .Type == $type and .SetIdentifier == $ARGS.named.set)
        | {Action: "DELETE", ResourceRecordSet: .}]}' > change.json
      - "aws route53 change-resource-record-sets --hosted-zone-id {zone_id} --change-batch file://change.json"
    needs: [route53:ListResourceRecordSets]
