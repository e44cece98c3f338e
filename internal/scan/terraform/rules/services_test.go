package rules_test

var serviceCases = []planCase{
	{name: "a chart downgrade", resource: "helm_release update", values: `{"version": <"1.10.0"|"1.9.0">}`, want: "helm-version-change:high", says: "from `1.10.0` to `1.9.0`"},
	{name: "a chart upgrade", resource: "helm_release update", values: `{"version": <"1.9.0"|"1.10.0">}`, want: "helm-version-change:medium"},
	{name: "a version that the provider fills in", resource: "helm_release update", values: `{"version": <"1.9.0"|null>}`, change: `"after_unknown": {"version": true},`, want: "not-judged:medium"},
	{name: "a version among the values", resource: "helm_release update", values: `{"values": ["a: 1\nversion: <2|1>\n"]}`, want: "helm-values-change:low not-judged:medium"},
	{name: "a release upgraded by hand", resource: "helm_release no-op", want: "helm-upgraded-outside:medium",
		values: `{"status": "deployed", "values": ["replicas: 3"], "metadata": {"values": "{\"replicas\": 9}"}}`},
	{name: "a release rolled back by hand", resource: "helm_release no-op",
		values: `{"status": "deployed", "set": [{"name": "a.b", "value": "3"}], "metadata": {"revision": <1|3|3>, "values": "{\"a\": {\"b\": 3}}"}}`},
	{name: "a release that failed", resource: "helm_release update", values: `{"status": <"deployed"|"failed"|"deployed">}`, want: "helm-failed:medium", says: "the last upgrade failed"},
	{name: "a label that no apply removes", resource: "kubernetes_manifest update", want: "reverts-manual-change:low apply-will-fail:medium",
		values: `{"object": {"kind": "ConfigMap", "metadata": {"labels": {"a": "b"<|, "extra": "1"|>}}}}`},

	{name: "a job again", resource: "kubernetes_job_v1 delete create", want: "destroy:medium runs-job:medium", says: "again"},
	{name: "a new job", resource: "kubernetes_manifest create", values: `{"manifest": {"kind": "Job"}}`, want: "runs-job:medium"},
	{name: "a new cron job", resource: "kubernetes_cron_job_v1 create", want: "not-judged:medium"},

	{name: "a machine resized", resource: "azurerm_linux_virtual_machine update", values: `{"size": <"Standard_B2s"|"Standard_D4s_v5">}`, want: "restarts-server:medium"},
	{name: "a database's tier", resource: "google_sql_database_instance update", values: `{"settings": [{"tier": <"db-f1-micro"|"db-g1-small">}]}`, want: "restarts-server:medium"},
	{name: "a disk grown", resource: "google_compute_instance update", values: `{"boot_disk": [{"initialize_params": [{"size": <10|20>}]}]}`},
	{name: "scaled to zero", resource: "kubernetes_deployment_v1 update", values: `{"spec": [{"replicas": <"2"|"0">}]}`, want: "scales-to-zero:high"},
	{name: "scaled up", resource: "aws_ecs_service update", values: `{"desired_count": <0|2>}`, want: "stopped-now:medium"},

	{name: "a record deleted", resource: "azurerm_dns_a_record delete", want: "destroy:high dns-change:high"},
	{name: "a zone deleted", resource: "google_dns_managed_zone delete", want: "destroy:high dns-change:high"},
	{name: "a record's answer", resource: "aws_route53_record update", values: `{"records": [<"192.0.2.1"|"192.0.2.2">]}`, want: "dns-change:medium"},
	{name: "a record's TTL", resource: "aws_route53_record update", values: `{"ttl": <300|60>}`},
	{name: "a zone's settings", resource: "google_dns_managed_zone update", values: `{"cloud_logging_config": [{"enable_logging": <false|true>}]}`},

	{name: "a taint that evicts", resource: "aws_eks_node_group update", values: `{"taint": [<|{"key": "gpu", "effect": "NO_EXECUTE"}>]}`, want: "node-taint:high"},
	{name: "a taint as one string", resource: "azurerm_kubernetes_cluster_node_pool update", values: `{"node_taints": [<|"gpu=true:NoExecute">]}`, want: "node-taint:high"},
	{name: "a taint is not a tainted resource", resource: "kubernetes_manifest update", want: "node-taint:medium",
		values: `{"manifest": {"kind": "Node", "spec": {"taints": [<{"key": "tainted", "effect": "NoExecute"}|>]}}}`},
	{name: "a declared taint is gone", resource: "kubernetes_manifest no-op", want: "node-taint:medium", says: "other taints",
		values: `{"manifest": {"kind": "Node", "spec": {"taints": [{"key": "gpu"}]}}, "object": {"spec": {"taints": [{"key": "node.kubernetes.io/not-ready"}]}}}`},
	{name: "a toleration", resource: "kubernetes_deployment_v1 update", values: `{"spec": [{"toleration": [<|{"effect": "NoExecute"}>]}]}`, want: "not-judged:medium"},
	{name: "a node label lost", resource: "google_container_node_pool update", values: `{"node_config": [{"labels": {<"gpu": "true"|>}}]}`, want: "node-label:medium"},
	{name: "a node label gained", resource: "google_container_node_pool update", values: `{"node_config": [{"labels": {<|"gpu": "true">}}]}`, want: "not-judged:medium"},
	{name: "a pod label lost", resource: "kubernetes_labels update", values: `{"kind": "Pod", "labels": {<"a": "b"|>}}`},
}
