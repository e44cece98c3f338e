resource "aws_iam_role" "run" {
  name = "platform-run"
  assume_role_policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = ["lambda.amazonaws.com", "scheduler.amazonaws.com", "states.amazonaws.com", "config.amazonaws.com", "eks.amazonaws.com"] } }]
  })
}
resource "aws_vpc" "main" {
  cidr_block = "10.40.0.0/16"
}
resource "aws_subnet" "app" {
  count      = 2
  vpc_id     = aws_vpc.main.id
  cidr_block = "10.40.${count.index}.0/24"
}

resource "aws_eks_cluster" "main" {
  name                          = "platform"
  role_arn                      = aws_iam_role.run.arn
  version                       = "1.31"
  bootstrap_self_managed_addons = false
  vpc_config {
    subnet_ids              = aws_subnet.app[*].id
    endpoint_private_access = true
    endpoint_public_access  = true
    public_access_cidrs     = ["0.0.0.0/0"]
  }
}
resource "aws_eks_node_group" "workers" {
  cluster_name    = aws_eks_cluster.main.name
  node_group_name = "workers"
  node_role_arn   = aws_iam_role.run.arn
  subnet_ids      = aws_subnet.app[*].id
  instance_types  = ["m5.large"]
  version         = "1.31"
  remote_access {
    ec2_ssh_key               = "platform"
    source_security_group_ids = [aws_security_group.admin.id]
  }
  scaling_config {
    min_size     = 1
    desired_size = 2
    max_size     = 12
  }
}

resource "aws_efs_file_system" "uploads" {
  creation_token = "uploads"
  encrypted      = true
}

resource "aws_kinesis_stream" "ledger" {
  name             = "ledger"
  shard_count      = 2
  retention_period = 24
}

resource "aws_sqs_queue" "jobs" {
  name       = "jobs.fifo"
  fifo_queue = true
}
resource "aws_sqs_queue" "thumbnails" {
  name                      = "thumbnails"
  message_retention_seconds = 604800
}

resource "aws_ecr_repository" "api" {
  name = "api"
}
resource "aws_ecr_repository" "tools" {
  name = "tools"
  image_scanning_configuration {
    scan_on_push = true
  }
}

resource "aws_cognito_user_pool" "customers" {
  name                = "customers"
  username_attributes = ["email", "phone_number"]
}

resource "aws_backup_vault" "main" {
  name = "platform"
}
resource "aws_backup_plan" "daily" {
  name = "daily"
  rule {
    rule_name         = "daily"
    target_vault_name = aws_backup_vault.main.name
    schedule          = "cron(0 3 * * ? *)"
    lifecycle {
      delete_after = 7
    }
  }
}

resource "aws_lambda_function" "export" {
  function_name = "export"
  role          = aws_iam_role.run.arn
  runtime       = "python3.12"
  handler       = "app.handler"
  filename      = "fn.zip"
  memory_size   = 512
  environment {
    variables = { WAREHOUSE_PASSWORD = "canary-export-warehouse" }
  }
}

resource "aws_api_gateway_rest_api" "partners" {
  name = "partners"
}
resource "aws_api_gateway_resource" "invoices" {
  rest_api_id = aws_api_gateway_rest_api.partners.id
  parent_id   = aws_api_gateway_rest_api.partners.root_resource_id
  path_part   = "invoices"
}
resource "aws_api_gateway_method" "invoices" {
  rest_api_id   = aws_api_gateway_rest_api.partners.id
  resource_id   = aws_api_gateway_resource.invoices.id
  http_method   = "GET"
  authorization = "NONE"
}

resource "aws_wafv2_web_acl" "edge" {
  name  = "edge"
  scope = "REGIONAL"
  default_action {
    allow {}
  }
  visibility_config {
    cloudwatch_metrics_enabled = true
    metric_name                = "edge"
    sampled_requests_enabled   = true
  }
}

resource "aws_cloudwatch_event_bus" "orders" {
  name = "orders"
}
resource "aws_cloudwatch_event_archive" "orders" {
  name             = "orders"
  event_source_arn = aws_cloudwatch_event_bus.orders.arn
  retention_days   = 14
}

resource "aws_ecs_cluster" "jobs" {
  name = "batch"
  tags = { Team = "data" }
}

resource "aws_security_group" "admin" {
  name   = "admin"
  vpc_id = aws_vpc.main.id
}

moved {
  from = aws_ecs_cluster.batch
  to   = aws_ecs_cluster.jobs
}

resource "aws_ecr_lifecycle_policy" "api" {
  repository = aws_ecr_repository.api.name
  policy = jsonencode({
    rules = [{
      rulePriority = 1
      selection    = { tagStatus = "any", countType = "sinceImagePushed", countUnit = "days", countNumber = 3 }
      action       = { type = "expire" }
    }]
  })
}
resource "aws_lambda_permission" "export" {
  statement_id  = "partners"
  function_name = aws_lambda_function.export.function_name
  action        = "lambda:InvokeFunction"
  principal     = "*"
}
resource "aws_eks_access_entry" "vendor" {
  cluster_name  = aws_eks_cluster.main.name
  principal_arn = "arn:aws:iam::777788889999:role/support"
}
resource "aws_eks_access_policy_association" "vendor" {
  cluster_name  = aws_eks_cluster.main.name
  principal_arn = aws_eks_access_entry.vendor.principal_arn
  policy_arn    = "arn:aws:eks::aws:cluster-access-policy/AmazonEKSClusterAdminPolicy"
  access_scope {
    type = "cluster"
  }
}
resource "aws_sqs_queue" "dead_letters" {
  name                      = "dead-letters"
  message_retention_seconds = 1209600
}
resource "aws_elasticache_user" "reports" {
  user_id       = "reports"
  user_name     = "reports"
  engine        = "redis"
  access_string = "on ~reports:* -@all +@read"
  passwords     = ["canary-elasticache-reports"]
}
