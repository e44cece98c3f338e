resource "aws_iam_role" "run" {
  name = "shop-run"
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

resource "aws_lambda_function" "checkout" {
  function_name = "checkout"
  role          = aws_iam_role.run.arn
  runtime       = "python3.12"
  handler       = "app.handler"
  filename      = "fn.zip"
  environment {
    variables = { PAYMENT_API_KEY = "canary-payment-original", LOG_LEVEL = "info" }
  }
}
resource "aws_lambda_function" "receipts" {
  function_name    = "receipts"
  role             = aws_iam_role.run.arn
  runtime          = "python3.12"
  handler          = "app.handler"
  filename         = "fn.zip"
  source_code_hash = filebase64sha256("fn.zip")
  environment {
    variables = { SIGNING_SECRET = "canary-receipts-signing" }
  }
}
resource "aws_lambda_function" "admin" {
  function_name = "admin"
  role          = aws_iam_role.run.arn
  runtime       = "python3.12"
  handler       = "app.handler"
  filename      = "fn.zip"
}
resource "aws_lambda_function_url" "admin" {
  function_name      = aws_lambda_function.admin.function_name
  authorization_type = "AWS_IAM"
}

resource "aws_sqs_queue" "orders" {
  name                      = "orders"
  message_retention_seconds = 345600
}
resource "aws_sqs_queue" "payouts" {
  name = "payouts"
}
resource "aws_sqs_queue" "emails" {
  name = "emails"
  tags = { Team = "growth" }
}

resource "aws_ecr_repository" "shop" {
  name                 = "shop"
  image_tag_mutability = "IMMUTABLE"
  image_scanning_configuration {
    scan_on_push = true
  }
}
resource "aws_ecr_repository" "base" {
  name = "base"
}
resource "aws_ecr_repository_policy" "base" {
  repository = aws_ecr_repository.base.name
  policy = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Sid = "Pull", Effect = "Allow", Principal = { AWS = "arn:aws:iam::123456789012:root" }, Action = ["ecr:BatchGetImage", "ecr:GetDownloadUrlForLayer"] }]
  })
}

resource "aws_ecs_cluster" "shop" {
  name = "shop"
}
resource "aws_security_group" "tasks" {
  name   = "tasks"
  vpc_id = aws_vpc.main.id
}
resource "aws_ecs_service" "cart" {
  name            = "cart"
  cluster         = aws_ecs_cluster.shop.id
  task_definition = "arn:aws:ecs:us-east-1:123456789012:task-definition/cart:2"
  desired_count   = 4
  network_configuration {
    subnets         = aws_subnet.app[*].id
    security_groups = [aws_security_group.tasks.id]
  }
}
resource "aws_ecs_service" "search" {
  name            = "search"
  cluster         = aws_ecs_cluster.shop.id
  task_definition = "arn:aws:ecs:us-east-1:123456789012:task-definition/search:1"
  desired_count   = 3
  network_configuration {
    subnets         = aws_subnet.app[*].id
    security_groups = [aws_security_group.tasks.id]
  }
}

resource "aws_cloudwatch_event_rule" "purge" {
  name                = "purge-old-carts"
  schedule_expression = "rate(1 hour)"
  state               = "ENABLED"
}
resource "aws_cloudwatch_event_rule" "digest" {
  name                = "weekly-digest"
  description         = "Sends the weekly digest"
  schedule_expression = "rate(7 days)"
}
resource "aws_scheduler_schedule" "billing" {
  name                = "charge-subscriptions"
  schedule_expression = "rate(1 day)"
  flexible_time_window {
    mode = "OFF"
  }
  target {
    arn      = aws_lambda_function.checkout.arn
    role_arn = aws_iam_role.run.arn
  }
}

resource "aws_apigatewayv2_api" "shop" {
  name          = "shop"
  protocol_type = "HTTP"
}
resource "aws_apigatewayv2_route" "refunds" {
  api_id             = aws_apigatewayv2_api.shop.id
  route_key          = "POST /refunds"
  authorization_type = "AWS_IAM"
}

resource "aws_cognito_user_pool" "staff" {
  name              = "staff"
  mfa_configuration = "ON"
  software_token_mfa_configuration {
    enabled = true
  }
}

resource "aws_kinesis_stream" "clicks" {
  name            = "clicks"
  shard_count     = 2
  encryption_type = "KMS"
  kms_key_id      = "alias/aws/kinesis"
}

resource "aws_wafv2_ip_set" "blocked" {
  name               = "blocked"
  scope              = "REGIONAL"
  ip_address_version = "IPV4"
  addresses          = ["192.0.2.0/24"]
}

resource "aws_config_configuration_recorder" "main" {
  name     = "main"
  role_arn = aws_iam_role.run.arn
}
resource "aws_config_delivery_channel" "main" {
  name           = "main"
  s3_bucket_name = "acme-config"
  depends_on     = [aws_config_configuration_recorder.main]
}
resource "aws_config_configuration_recorder_status" "main" {
  name       = aws_config_configuration_recorder.main.name
  is_enabled = true
  depends_on = [aws_config_delivery_channel.main]
}

resource "aws_backup_vault" "main" {
  name = "main"
}
resource "aws_backup_vault_lock_configuration" "main" {
  backup_vault_name  = aws_backup_vault.main.name
  min_retention_days = 30
}
