package rules

import (
	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
)

// incidentRules are about taking away what someone may have done to end an incident.
var incidentRules = table{
	picking(rule{
		Name: "scales-in", Risk: drift.High, When: "a group or service loses five instances or more, or two thirds of at least three",
		Label:     "scales in sharply",
		Text:      "Applying **takes away much of its capacity**{detail}.",
		Checklist: "{address} can carry its load at the smaller size, or the code gets the larger one", Implies: []string{"reverts-manual-change"},
	}, scalesInSharply),
	picking(rule{
		Name: "scales-in", Risk: drift.Medium, When: "it loses fewer, or its limits or throughput are lowered",
		Label:     "scales in",
		Text:      "Applying **lowers its capacity**{detail}.",
		Checklist: "{address} can carry its load at the smaller size, or the code gets the larger one", Implies: []string{"reverts-manual-change"},
	}, func(s *Resource, leaf diff.Leaf) bool {
		return (headcounts.lowered(s, leaf) || capacities.lowered(s, leaf)) && isOn(leaf.After) // a limit of 0 is one that no longer applies
	}),
	picking(rule{
		Name: "undoes-deployment", Risk: drift.High, When: "applying replaces an image, a revision or a version that was deployed outside",
		Label:     "undoes a rollback or hotfix",
		Text:      "It was **deployed or rolled back outside {tool}**, and applying puts the code's version back{detail}.",
		Checklist: "The version that applying gives {address} is safe to run, or the code gets the running one", Implies: []string{"reverts-manual-change"},
	}, func(s *Resource, leaf diff.Leaf) bool {
		return diff.FromOutside(leaf) && leaf.Kind == drift.Modified && releases.has(s, leaf)
	}),
	picking(rule{
		Name: "moves-traffic", Risk: drift.High, When: "applying moves traffic back that was sent elsewhere outside",
		Label:     "undoes a failover",
		Text:      "It had its **traffic moved outside {tool}**, as in a failover. Applying moves it back{detail}.",
		Checklist: "The destination that {address} goes back to is healthy", Implies: []string{"reverts-manual-change", "dns-change"},
	}, func(s *Resource, leaf diff.Leaf) bool { return diff.FromOutside(leaf) && movesTraffic(s, leaf) }),
	picking(rule{
		Name: "moves-traffic", Risk: drift.Medium, When: "the code gives a listener, a CDN or a split of traffic another destination",
		Label:     "moves traffic",
		Text:      "Applying **sends its traffic elsewhere**{detail}.",
		Checklist: "The new destination of {address} is ready",
	}, func(s *Resource, leaf diff.Leaf) bool { return !s.In(dnsRecords) && movesTraffic(s, leaf) }),
	picking(rule{
		Name: "resumes-job", Risk: drift.High, When: "a schedule, consumer or workload that was stopped outside starts again",
		Label:     "starts it again",
		Text:      "It was **stopped outside {tool}**, perhaps to end an incident. Applying **starts it again**{detail}.",
		Checklist: "The reason for stopping {address} is gone", Implies: []string{"reverts-manual-change"},
	}, resumes),
	picking(rule{
		Name: "stops-job", Risk: drift.Medium, When: "a schedule or consumer is stopped",
		Label:     "stops it",
		Text:      "Applying **stops it from running**{detail}.",
		Checklist: "{address} is meant to stop",
	}, func(s *Resource, leaf diff.Leaf) bool {
		return leaf.Kind == drift.Modified && runSwitches.turnedOff(s, leaf) || isThrottled(leaf, diff.WillBe)
	}),
	picking(rule{
		Name: "credential-enabled", Risk: drift.High, When: "a disabled access key, account or encryption key is enabled again",
		Label:     "activates it again",
		Text:      "It is **disabled, and applying activates it again**{detail}, even if it leaked.",
		Checklist: "Activating {address} again is safe", Implies: []string{"reverts-manual-change"},
	}, credentialSwitches.turnedOn),
}

var (
	// headcounts say how many run now.
	headcounts = settingsOf(
		"aws_* desired_capacity desired_count desired_size num_cache_nodes num_cache_clusters number_of_nodes cluster_config.instance_count shard_count",
		"google_* node_count target_size num_nodes replica_count manual_instance_count",
		"azurerm_* .instances node_count worker_count",
		"kubernetes_* replicas",
	)
	capacities = settingsOf(
		"aws_* min_size max_size min_capacity max_capacity read_capacity write_capacity provisioned_concurrent_executions reserved_concurrent_executions",
		"aws_* .memory_size .iops .throughput num_node_groups replicas_per_node_group",
		"google_* min_node_count max_node_count min_replicas max_replicas min_instance_count max_instance_count processing_units memory_size_gb",
		"azurerm_* min_count max_count min_replicas max_replicas .capacity sku.capacity .throughput capacity.minimum capacity.maximum",
		"kubernetes_horizontal_pod_autoscaler min_replicas max_replicas minReplicas maxReplicas",
	)
	releases = settingsOf(
		"aws_ecs_service task_definition",
		"aws_lambda_function image_uri code_sha256",
		"aws_lambda_alias function_version",
		"aws_* launch_template.version .version_label .deployment_id image_identifier",
		"google_* containers.image version.instance_template",
		"azurerm_* container.image docker_image_name",
		"kubernetes_* container.image containers.image",
	)
	destinations = settingsOf(
		"aws_*lb_listener* target_group_arn target_group.arn target_group.weight default_action.type action.type",
		"aws_cloudfront_distribution origin.domain_name target_origin_id",
		"aws_globalaccelerator_endpoint_group traffic_dial_percentage weight",
		"aws_* .integration_uri",
		"google_compute_* default_service path_rule.service capacity_scaler weighted_backend_services.weight",
		"google_compute_*forwarding_rule .target .backend_service",
		"google_cloud_run*_service traffic.percent",
		"azurerm_traffic_manager_*_endpoint .enabled .weight .priority",
		"azurerm_cdn_frontdoor_origin .enabled .weight .priority .host_name",
		"azurerm_* traffic_weight.percentage failover_priority",
	)
	runSwitches = settingsOf(
		"aws_cloudwatch_event_rule state is_enabled",
		"aws_scheduler_schedule state",
		"aws_lambda_event_source_mapping .enabled",
		"aws_glue_trigger .enabled",
		"aws_pipes_pipe desired_state",
		"aws_ec2_instance_state state",
		"aws_autoscaling_group !suspended_processes",
		"aws_* .start_canary .start_replication_task",
		"aws_cloudfront_distribution .enabled",
		"aws_ses_receipt_rule .enabled",
		"aws_ssm_maintenance_window .enabled",
		"google_cloud_scheduler_job !paused",
		"google_cloudbuild_trigger !disabled",
		"google_compute_instance desired_status",
		"google_sql_database_instance activation_policy",
		"azurerm_*_app .enabled",
		"azurerm_logic_app_workflow .enabled",
		"azurerm_data_factory_trigger_* activated",
		"kubernetes_* !spec.suspend !spec.paused",
	)
	credentialSwitches = settingsOf(
		"aws_iam_access_key status",
		"aws_iam_service_specific_credential status",
		"aws_iam_user_ssh_key status",
		"aws_api_gateway_api_key enabled",
		"aws_cognito_user .enabled",
		"aws_iot_certificate active",
		"google_service_account !disabled",
		"google_storage_hmac_key state",
		"google_iam_workload_identity_pool* !disabled",
		"google_secret_manager_secret_version enabled",
		"azuread_* account_enabled",
	)
)

func scalesInSharply(s *Resource, leaf diff.Leaf) bool {
	const many, few = 5, 3
	before, after, _ := amounts(leaf)
	return headcounts.lowered(s, leaf) && after > 0 && (before-after >= many || after*few <= before)
}

func movesTraffic(s *Resource, leaf diff.Leaf) bool {
	if s.In(dnsRecords) {
		return s.Is(drift.Update) && changesAnswer(leaf)
	}
	return leaf.Kind == drift.Modified && destinations.has(s, leaf)
}

func changesAnswer(leaf diff.Leaf) bool {
	return substantial(leaf) && !diff.Named("ttl", "allow_overwrite", "evaluate_target_health")(leaf)
}

func resumes(s *Resource, leaf diff.Leaf) bool {
	if !diff.FromOutside(leaf) {
		return false
	}
	leavesZero := headcounts.has(s, leaf) && diff.Text(leaf.Before) == "0" && isOn(leaf.After)
	return leavesZero || isThrottled(leaf, diff.Was) || runSwitches.turnedOff(s, leaf.Reversed())
}

// isThrottled finds a function that may not run at all.
func isThrottled(leaf diff.Leaf, at diff.Side) bool {
	return leaf.Path.Name() == "reserved_concurrent_executions" && diff.Text(at.Of(leaf.Before, leaf.After)) == "0"
}
