package plan

import (
	"encoding/json"
	"slices"
	"strings"

	"driftbot/internal/drift/diff"
	"driftbot/internal/scan/terraform/code"
)

// This file answers what an apply needs to know of its plan.

// Command names something that applying the plan runs, or returns "".
func (p *Plan) Command(tree *code.Tree) string {
	if len(p.Invocations) > 0 {
		return "an action"
	}
	for _, c := range p.Changes {
		creates := slices.Contains(c.Change.Actions, "create")
		deletes := slices.Contains(c.Change.Actions, "delete")
		declaration := tree.Find(split(declared(c.Address)))
		switch {
		case !c.managed(), !creates && !deletes:
		case declaration == nil && (creates || tree.DestroyCommands()):
			return "a provisioner"
		case declaration == nil:
		case creates && len(declaration.Provisioners) > 0, deletes && len(declaration.DestroyProvisioners) > 0:
			return "a provisioner"
		}
	}
	return ""
}

// ReadLater names the data sources that only the apply will read, and whose answer can change unseen until then.
func (p *Plan) ReadLater() []string {
	var addresses []string
	for _, c := range p.Changes {
		// With arguments that are unknown, a cloud is asked about what this apply makes.
		looksAtOwnWork := c.Reason == "read_because_config_unknown" && (isCloud(c.Type) || strings.HasPrefix(c.Type, "kubernetes_") || c.Type == "tls_certificate")
		if c.Mode == "data" && slices.Contains(c.Change.Actions, "read") && !looksAtOwnWork && !slices.Contains(steadyData, c.Type) && c.Reason != "read_because_check_nested" {
			addresses = append(addresses, declared(c.Address))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(addresses)))
}

// steadyData follows from its arguments, or says only who and where the caller is.
var steadyData = strings.Fields(`archive_file aws_arn aws_caller_identity aws_default_tags aws_eks_cluster_auth aws_iam_policy_document aws_iam_session_context
	aws_partition aws_region aws_service_principal azurerm_client_config azurerm_subscription cloudinit_config google_client_config google_iam_policy
	google_project null_data_source template_cloudinit_config template_file tls_public_key`)

// Texts lists those of the variables, the data sources and what is to be changed. A provider may take any of them for a path.
func (p *Plan) Texts() []string {
	texts := diff.Scalars(p.VariableValues())
	for _, c := range p.Changes {
		if !slices.Equal(c.Change.Actions, []string{"no-op"}) {
			texts = append(texts, diff.Scalars(value(c.Change.After))...)
		}
	}
	eachInState(&p.PriorState.Values.Root, func(resource *stateResource) {
		if resource.Mode == "data" {
			texts = append(texts, diff.Scalars(value(resource.Values))...)
		}
	})
	return slices.Compact(slices.Sorted(slices.Values(texts)))
}

// VariableFile returns a .tfvars.json with the values that the plan has recorded.
func (p *Plan) VariableFile() ([]byte, error) {
	values := map[string]raw{}
	for name, variable := range p.Variables {
		if variable.Value != nil && !p.rootModule().Variables[name].Ephemeral {
			values[name] = variable.Value
		}
	}
	return json.Marshal(values)
}
