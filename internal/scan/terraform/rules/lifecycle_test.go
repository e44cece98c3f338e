package rules_test

const localExec = `provisioner "local-exec" {}`

var lifecycleCases = []planCase{
	{name: "a guarded resource replaced", resource: "random_id delete create", block: "lifecycle { prevent_destroy = true }", want: "prevent-destroy:high destroy:low"},
	{name: "a guarded resource updated", resource: "aws_s3_bucket update", values: `{"tags": {"a": <"b"|"c">}}`, block: "lifecycle { prevent_destroy = true }"},
	{name: "tainted", resource: "null_resource delete create", entry: `"action_reason": "replace_because_tainted",`, want: "tainted:medium destroy:low"},
	{name: "deposed", resource: "aws_instance delete", entry: `"deposed": "00000001",`, want: "deposed:medium destroy:high"},

	{name: "a KMS key", resource: "aws_kms_key delete", want: "data-loss:critical destroy:high", says: "destroys this key"},
	{name: "a key's alias", resource: "aws_kms_alias delete", want: "destroy:high"},
	{name: "a resource group", resource: "azurerm_resource_group delete", want: "data-loss:critical destroy:high", says: "everything in it"},
	{name: "a namespace as a manifest", resource: "kubernetes_manifest delete", values: `{"manifest": {"kind": "Namespace"}}`, want: "data-loss:critical destroy:high"},
	{name: "a cluster replaced", resource: "google_container_cluster delete create", want: "data-loss:critical downtime:high destroy:medium"},
	{name: "a log group", resource: "aws_cloudwatch_log_group delete", want: "data-loss:high destroy:high"},
	{name: "a database replaced", resource: "aws_db_instance delete create", values: `{"storage_encrypted": <false|true>}`, change: `"replace_paths": [["storage_encrypted"]],`,
		want: "data-loss:critical downtime:high destroy:medium unprotected-now:medium", says: "with its data** (forced by `storage_encrypted`)"},
	{name: "a bucket created first", resource: "google_storage_bucket create delete", want: "data-loss:critical destroy:medium"},
	{name: "a volume claim", resource: "kubernetes_persistent_volume_claim_v1 delete", want: "data-loss:critical destroy:high"},
	{name: "a volume's attachment", resource: "aws_volume_attachment delete create", want: "destroy:medium"},
	{name: "a bucket's settings", resource: "aws_s3_bucket_cors_configuration delete", want: "destroy:high"},
	{name: "a database that is forgotten and made anew", resource: "aws_db_instance create forget", want: "leaves-unmanaged:low"},
	{name: "a database that is forgotten", resource: "aws_db_instance forget", want: "leaves-unmanaged:low"},

	{name: "a machine replaced", resource: "google_compute_instance delete create", values: `{"boot_disk": [{"initialize_params": [{"image": <"debian-11"|"debian-12">}]}]}`,
		change: `"replace_paths": [["boot_disk", 0, "initialize_params", 0, "image"]],`, want: "downtime:high destroy:medium", says: "(forced by `initialize_params.image`)"},
	{name: "a machine created first", resource: "azurerm_linux_virtual_machine create delete", want: "destroy:medium"},
	{name: "a task definition's new revision", resource: "aws_ecs_task_definition delete create", want: "destroy:low"},

	{name: "a destroy-time provisioner", resource: "null_resource delete", block: `provisioner "local-exec" { when = destroy }`, want: "destroy:low runs-provisioner:high"},
	{name: "a provisioner again", resource: "terraform_data delete create", block: localExec, want: "destroy:low runs-provisioner:high", says: "`local-exec` provisioner again"},
	{name: "a provisioner for the first time", resource: "null_resource create", block: localExec, want: "runs-provisioner:medium"},
	{name: "a provisioner of something deleted", resource: "null_resource delete", block: localExec, want: "destroy:low"},
	{name: "a provisioner of something updated", resource: "terraform_data update", values: `{"input": <1|2>}`, block: localExec},
	{name: "an action", resource: "terraform_data update", want: "invokes-action:medium", says: "`action.aws_lambda_invoke.x`",
		plan: `"action_invocations": [{"address": "action.aws_lambda_invoke.x", "lifecycle_action_trigger": {"triggering_resource_address": "terraform_data.a"}}],`},

	{name: "a disk deleted outside", resource: "azurerm_managed_disk create", deleted: true, want: "recreate:high deleted-now:high"},
	{name: "a file edited outside", resource: "local_file create", deleted: true, want: "recreate:medium", says: "deleted or edited"},
	{name: "a machine deleted outside", resource: "aws_instance create", deleted: true, want: "recreate:medium deleted-now:high"},
	{name: "a new machine", resource: "aws_instance create", values: `{"instance_type": "t3.micro"}`},
	{name: "a new machine on the internet", resource: "aws_instance create", values: `{"associate_public_ip_address": true}`, want: "open-to-world:medium"},
	{name: "a setting changed outside", resource: "aws_lambda_function update", values: `{"timeout": <3|30|3>}`, want: "reverts-manual-change:medium", says: "`timeout`"},
	{name: "a tag added outside", resource: "aws_instance update", values: `{"tags": <{}|{"owner": "bo"}|{}>}`, want: "reverts-manual-change:low"},
	{name: "an empty block swapped outside", resource: "aws_wafv2_web_acl update", want: "reverts-manual-change:medium detection-off-now:high", says: "`default_action.allow` and `default_action.block`",
		values: `{"default_action": [{"allow": <[]|[{"headers": []}]|[]>, "block": <[{"response": []}]|[]|[{"response": []}]>}]}`},
	{name: "refresh noise beside a change in code", resource: "aws_lambda_function update", values: `{"layers": <null|[]|[]>, "etag": <"a"|"b"|"b">, "timeout": <3|30>}`},

	{name: "deletion protection off", resource: "aws_rds_cluster update", values: `{"deletion_protection": <true|false>}`, want: "deletion-protection-off:high"},
	{name: "deletion protection on", resource: "google_sql_database_instance update", values: `{"deletion_protection": <false|true>}`},
	{name: "force_destroy on", resource: "aws_s3_bucket update", values: `{"force_destroy": <false|true>}`, want: "deletion-protection-off:high"},
	{name: "a new bucket with force_destroy", resource: "aws_s3_bucket create", values: `{"force_destroy": true}`},
	{name: "backups off", resource: "aws_db_instance update", values: `{"backup_retention_period": <7|0>}`, want: "deletion-protection-off:high"},
	{name: "versioning off", resource: "aws_s3_bucket_versioning update", values: `{"versioning_configuration": [{"status": <"Enabled"|"Suspended">}]}`, want: "deletion-protection-off:high"},
	{name: "something else disabled", resource: "aws_cloudfront_distribution update", values: `{"logging": [{"enabled": <true|false>}]}`, want: "logging-off:medium"},
}

const markedData = `"before_sensitive": {"data": true}, "after_sensitive": {"data": true},`

var secretCases = []planCase{
	{name: "a secret deleted outside", resource: "google_secret_manager_secret_version create", deleted: true, want: "recreate:medium secret-recreate:high deleted-now:medium"},
	{name: "a new secret", resource: "aws_ssm_parameter create", values: `{"type": "SecureString"}`, want: "secret-new:low"},
	{name: "a new plain parameter", resource: "aws_ssm_parameter create", values: `{"type": "String"}`},
	{name: "a secret edited outside", resource: "kubernetes_secret_v1 update", values: `{"data": {"a": <"x"|"y"|"x">}}`, change: markedData,
		want: "reverts-manual-change:medium secret-overwrite:high"},
	{name: "a secret's new value", resource: "kubernetes_secret_v1 update", values: `{"data": {"a": <"x"|"y">}}`, change: markedData, want: "secret-rotation:high"},
	{name: "a secret's new key", resource: "kubernetes_secret_v1 update", values: `{"data": {"a": "x"<|, "b": "y">}}`, change: markedData},
	{name: "a secret's label", resource: "kubernetes_secret_v1 update", values: `{"metadata": [{"labels": {"a": <"x"|"y">}}]}`, change: markedData},
	{name: "a password replaced", resource: "random_password delete create", want: "destroy:medium secret-rotation:high", says: "it is used by `aws_db_instance.main`",
		plan: `"prior_state": {"values": {"root_module": {"resources": [{"address": "aws_db_instance.main[0]", "mode": "managed", "depends_on": ["random_password.a"]}]}}},`},
	{name: "a database's password", resource: "aws_rds_cluster update", values: `{"master_password": <"x"|"y">}`, want: "secret-rotation:high"},
	{name: "a flag about passwords", resource: "aws_iam_account_password_policy update", values: `{"allow_users_to_change_password": <false|true>}`},
}
