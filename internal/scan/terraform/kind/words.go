package kind

import "strings"

// This file has what a type's words do not tell by themselves.

// exceptions reword a type, and the start of every type that begins with it.
var exceptions = map[string]string{
	"aws_s3_bucket_server_side_encryption_configuration": "bucket encryption",

	"null_resource":  "",
	"terraform_data": "",

	"aws_alb":                     "load balancer",
	"aws_alb_listener":            "listener",
	"aws_alb_target_group":        "target group",
	"aws_ami":                     "image",
	"aws_api_gateway":             "API",
	"aws_api_gateway_rest_api":    "REST API",
	"aws_cloudtrail":              "trail",
	"aws_cloudwatch_metric_alarm": "alarm",
	"aws_codepipeline":            "pipeline",
	"aws_db_instance":             "database",
	"aws_ec2_transit_gateway":     "transit gateway",
	"aws_eip":                     "Elastic IP",
	"aws_elasticache_cluster":     "cache cluster",
	"aws_elb":                     "load balancer",
	"aws_lb":                      "load balancer",
	"aws_lb_listener":             "listener",
	"aws_lb_target_group":         "target group",
	"aws_rds_cluster":             "database cluster",
	"aws_rds_cluster_instance":    "database instance",
	"aws_route53_record":          "DNS record",
	"aws_route53_zone":            "DNS zone",
	"aws_vpc_security_group":      "security group",
	"azurerm_lb":                  "load balancer",
	"azurerm_mssql_database":      "database",
	"azurerm_mssql_server":        "database server",
	"azurerm_user_assigned":       "managed",
	"cloudflare_record":           "DNS record",
	"digitalocean_record":         "DNS record",
	"google_cloud_run_service":    "Cloud Run service",
	"google_cloud_run_job":        "Cloud Run job",
	"google_compute_firewall":     "firewall",
	"google_dns_managed_zone":     "DNS zone",
	"google_dns_record_set":       "DNS record",
	"google_kms_crypto_key":       "KMS key",
	"google_redis_instance":       "Redis instance",
	"google_service_account":      "service account",
	"google_sql_database":         "database",
	"helm_release":                "release",
	"kubernetes_httproute":        "HTTP route",
	"local_sensitive_file":        "file",
	"random":                      "random",
	"time_rotating":               "rotation timer",
	"time_sleep":                  "delay",
	"time_static":                 "timestamp",
	"tls_cert_request":            "certificate request",
}

// notServices has the providers whose types start with a service, as in aws_sqs_queue, with the first words that are none.
var notServices = map[string][]string{
	"aws": strings.Fields(`account app autoscaling backup customer default egress flow internet key launch load main nat network
		placement proxy route security snapshot spot volume vpc vpn`),
	"google": strings.Fields(`billing dns folder network org organization project vpc`),
}

var (
	// serviceEndings end the name of a service that has two words, as in google_secret_manager_secret.
	serviceEndings = strings.Fields(`ai authorization beanstalk center discovery engine firehose
		manager platform registry run scheduler tasks`)

	// vague words say too little alone, and keep the service or the provider before them.
	vague = strings.Fields(`access account alias app application association attachment config configuration connection domain endpoint
		environment grant group job key member object permission plan policy profile resource rule settings tag target template type`)

	// A noun is not cut next to a link, or inside a compound.
	links     = strings.Fields(`and by for from in of on per to with`)
	compounds = []string{
		"access point", "api management", "app service", "cluster role", "data factory", "event source", "file system", "function app",
		"key vault", "load balancer", "log analytics", "maintenance window", "managed policy", "network interface", "node pool",
		"private dns", "private link", "public access", "public ip", "resource group", "route table", "scale set", "security group",
		"service account", "storage account", "target group", "transit gateway", "user pool", "virtual machine",
		"virtual network", "web acl", "web app", "backend service", "configuration set", "data source", "machine learning",
		"management group", "virtual hub",
	}

	acronyms = strings.Fields(`aaaa acl acm ad ai ami api arn aws bgp ca caa cdn cidr cname cors csi db ddos dhcp dkim dlm dms dns dnssec
		dx ebs ec2 ecr ecs efs eip eks emr gcp gke gpg hsm http https iam iap id ip jwt kms kv ldap mfa ml mq msk mx nat nfs ns oidc os pki
		ptr ram rds s3 saml sas scim ses sftp slo smb sms sns sql sqs srv ssh ssl ssm sso sts
		tcp tls txt ui uri url uuid vm vpc vpn waf wan`)

	spellings = map[string]string{
		"a": "A", "apigatewayv2": "API Gateway", "azuread": "Entra", "azurerm": "Azure", "bigquery": "BigQuery",
		"cert": "certificate", "cloudflare": "Cloudflare", "cloudfront": "CloudFront", "cloudwatch": "CloudWatch",
		"cosmosdb": "CosmosDB", "guardduty": "GuardDuty", "mssql": "SQL", "servicebus": "ServiceBus",
		"datadog": "Datadog", "dynamodb": "DynamoDB", "github": "GitHub", "gitlab": "GitLab", "google": "Google",
		"ipv4": "IPv4", "ipv6": "IPv6", "kubernetes": "Kubernetes", "lambda": "Lambda", "linux": "Linux", "mysql": "MySQL",
		"oauth": "OAuth", "openid": "OpenID", "opensearch": "OpenSearch", "postgresql": "PostgreSQL", "redis": "Redis",
		"windows": "Windows",
	}
)
