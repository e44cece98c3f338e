package rules

import (
	"regexp"
	"strings"

	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
	"driftbot/internal/hazard/kubernetes"
)

var apiVersionSuffix = regexp.MustCompile(`_v\d+((alpha|beta)\d+)?$`)

// FilledFrom has, for an attribute that a provider fills in from another, the one that the code sets.
var FilledFrom = map[string]string{"tags_all": "tags", "effective_labels": "labels", "terraform_labels": "labels", "object": "manifest"}

// TypeOf returns the type that the rules know a Terraform resource by. A
// kubernetes_secret_v1 and a manifest of kind Secret are both kubernetes_secret.
func TypeOf(resourceType string, values ...any) string {
	if !strings.HasPrefix(resourceType, "kube") {
		return resourceType
	}
	if strings.HasSuffix(resourceType, "_manifest") {
		for _, value := range values {
			for _, kind := range []any{diff.Get(value, "manifest", "kind"), diff.Get(value, "object", "kind"), diff.Get(value, "kind")} {
				if kind := diff.Text(kind); kind != "" {
					return kubernetes.TypeOfKind(kind)
				}
			}
		}
	}
	return apiVersionSuffix.ReplaceAllString(resourceType, "")
}

// HoldsSecrets reports whether resources of this type exist to store or make a secret.
func HoldsSecrets(resourceType string) bool {
	return secrets.Has(resourceType) || secretFiles.Has(resourceType)
}

var (
	// inert resources live only in the state or on the machine that applies, or are replaced for every new revision.
	inert = hazard.ClassOf(`null_resource|terraform_data|(random|time|local|archive|template|cloudinit)_.*|tls_.*cert.*`,
		`aws_(ecs_task_definition|api_gateway_deployment|launch_configuration|lambda_layer_version)`)

	dataStores = hazard.ClassOf(
		`aws_(db_instance|rds_cluster|rds_global_cluster|docdb_cluster|neptune_cluster|redshift_cluster|redshiftserverless_namespace|dynamodb_table`+
			`|elasticache_(cluster|replication_group|serverless_cache)|memorydb_cluster|(elasticsearch|opensearch)_domain|msk_cluster|mq_broker|kinesis_stream`+
			`|sqs_queue|efs_file_system|fsx_.*_file_system|(ecr|ecrpublic|codecommit)_repository|backup_vault|glacier_vault|cloudwatch_log_group|cognito_user_pool`+
			`|(db|db_cluster|ebs)_snapshot|timestreamwrite_table|keyspaces_table)`,
		`google_(sql_database_instance|spanner_instance|bigtable_(instance|table)|bigquery_(dataset|table)|alloydb_cluster|redis_(instance|cluster)`+
			`|compute_(region_)?disk|compute_snapshot|filestore_instance|artifact_registry_repository|pubsub_(topic|subscription)|project)`,
		`azurerm_(resource_group|storage_(account|container|share|table|queue|data_lake_gen2_filesystem)|snapshot|managed_disk|(mssql|sql|mariadb|(mysql|postgresql)(_flexible)?)_server`+
			`|mssql_managed_instance|cosmosdb_(account|.*_(container|collection|table|keyspace))|redis_cache|container_registry|recovery_services_vault`+
			`|log_analytics_workspace|(servicebus|eventhub)_namespace)`,
		`kubernetes_(namespace|persistent_volume|persistent_volume_claim|custom_resource_definition)`,
		`(github_repository|gitlab_project|gitea_repository|vault_mount|kafka_topic|mongodbatlas_(advanced_)?cluster)`,
		`.*_(database|database_cluster|bucket|volume)`)

	encryptionKeys = hazard.ClassOf(`aws_kms_(key|external_key|replica_key)|google_kms_crypto_key|azurerm_key_vault(_key)?|vault_transit_secret_backend_key`)

	secrets = hazard.ClassOf(`kubernetes_secret(_v1_data)?|random_(password|bytes)|tls_private_key|aws_(secretsmanager_secret(_version)?|iam_access_key|ssm_secure_parameter)`+
		`|google_(secret_manager_(regional_)?secret(_version)?|service_account_key|storage_hmac_key)|azurerm_key_vault_(secret|certificate)`,
		`azuread_.*_password|vault_(generic|kv)_secret(_v2)?|vault_token|github_.*_secret|.*_(api_key|api_token|access_token)`)
	secretFiles = hazard.ClassOf(`local_sensitive_file`)

	// serving resources answer requests, so a gap in them is an outage.
	serving = hazard.ClassOf(
		`aws_(instance|spot_instance_request|autoscaling_group|a?lb|elb|a?lb_(listener|target_group)|nat_gateway|internet_gateway|eip|vpc|subnet|route|vpn_.*|ec2_transit_gateway`+
			`|eks_(cluster|node_group)|ecs_(cluster|service)|lambda_function|cloudfront_distribution|api_gateway_rest_api|apigatewayv2_api|rds_cluster_instance)`,
		`google_(compute_(instance|(region_)?instance_group_manager|(global_)?(address|forwarding_rule)|(region_)?backend_service|network|subnetwork|router|router_nat|vpn_tunnel)`+
			`|container_(cluster|node_pool)|cloud_run(_v2)?_service|cloudfunctions2?_function)`,
		`azurerm_((linux_|windows_)?virtual_machine(_scale_set)?|kubernetes_cluster(_node_pool)?|lb|application_gateway|firewall|public_ip|virtual_network(_gateway)?|subnet|nat_gateway`+
			`|(linux|windows)_(web|function)_app|app_service|container_app)`,
		`kubernetes_(deployment|stateful_set|daemon_?set|service|ingress|pod)|helm_release|.*_(server|droplet|load_?balancer)`)

	networkPolicies = hazard.ClassOf(`kubernetes_(cilium_(clusterwide_)?|global_)?network_policy`)
	firewalls       = hazard.ClassOf(`aws_(default_(security_group|network_acl)|(security_group|network_acl)(_rule)?)|aws_vpc_security_group_(in|e)gress_rule|google_compute_((region_)?network_)?firewall.*`,
		`google_compute_(region_)?security_policy(_rule)?`,
		`azurerm_(network_security_(group|rule)|firewall_.*rule_collection.*)|.*_firewall_rule|(hcloud|digitalocean|linode)_firewall`)

	grants = hazard.ClassOf(`aws_iam_(policy|role|user|group|(role|user|group)_policy|.*policy_attachment|.*_membership)|aws_.*_(bucket|queue|topic|key|repository|secret|resource)_policy`,
		`aws_iam_(role|user|group)_policy_attachments_exclusive|aws_(lambda(_layer_version)?|cloudwatch_event|ami_launch|snapshot_create_volume)_permission`,
		`aws_(eks_access_.*|ssoadmin_(account_assignment|managed_policy_attachment)|kms_grant|ram_principal_association)`,
		`google_(.*_iam_(member|binding|policy|custom_role)|service_account|bigquery_dataset_access|storage_(bucket|object|default_object)_access_control)`,
		`azurerm_(role_(assignment|definition)|key_vault_access_policy)|azuread_directory_role_assignment|kubernetes_(cluster_)?role(_binding)?|vault_policy`)
	publicAccessBlocks = hazard.ClassOf(`aws_s3_(bucket|account)_public_access_block`)

	dnsZones   = hazard.ClassOf(`aws_route53_zone|google_dns_managed_zone|azurerm_(private_)?dns_zone|cloudflare_zone`)
	dnsRecords = hazard.ClassOf(`aws_route53_record|google_dns_record_set|azurerm_(private_)?dns_.*_record|cloudflare_(dns_)?record`,
		`dns_.*_record(_set)?|(digitalocean|ns1|powerdns)_record`)

	jobs      = hazard.ClassOf(`kubernetes_job|aws_lambda_invocation`)
	nodes     = hazard.ClassOf(`kubernetes_node(_taint)?|aws_eks_node_group|google_container_(cluster|node_pool)|azurerm_kubernetes_cluster(_node_pool)?`)
	workloads = hazard.ClassOf(`helm_release|kubernetes_(deployment|stateful_set|daemon_?set)|aws_ecs_service|google_cloud_run(_v2)?_service`)
)

// IsWorkload reports whether resources of this type run something whose health is worth a look after applying.
func IsWorkload(resourceType string) bool { return workloads.Has(resourceType) }
