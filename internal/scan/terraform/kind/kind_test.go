package kind

import "testing"

func TestKindIsWhatPeopleSay(t *testing.T) {
	for resourceType, want := range map[string]string{
		"aws_s3_bucket":                                      "bucket",
		"aws_s3_bucket_versioning":                           "bucket versioning",
		"aws_s3_bucket_public_access_block":                  "public access block",
		"aws_s3_bucket_server_side_encryption_configuration": "bucket encryption",
		"aws_security_group":                                 "security group",
		"aws_vpc_security_group_ingress_rule":                "security group ingress rule",
		"aws_db_instance":                                    "database",
		"aws_iam_role":                                       "role",
		"aws_iam_policy":                                     "IAM policy",
		"aws_sqs_queue":                                      "queue",
		"aws_lambda_function":                                "function",
		"aws_route53_record":                                 "DNS record",
		"aws_cloudwatch_log_group":                           "log group",
		"aws_network_acl_rule":                               "network ACL rule",
		"aws_vpc":                                            "VPC",
		"aws_lb_listener_rule":                               "listener rule",
		"google_secret_manager_secret":                       "secret",
		"google_cloud_run_v2_service":                        "Cloud Run service",
		"azurerm_storage_account":                            "storage account",
		"kubernetes_deployment_v1":                           "deployment",
		"kubernetes_cron_job_v1beta1":                        "cron job",
		"helm_release":                                       "release",
		"random_password":                                    "random password",
		"acme_widget_v2":                                     "widget",
		"acme_policy":                                        "acme policy",
		"external":                                           "external",
		"null_resource":                                      "",
		"terraform_data":                                     "",
		"_":                                                  "",
	} {
		if got := Of(resourceType); got != want {
			t.Errorf("%s is %q, want %q", resourceType, got, want)
		}
	}
}
