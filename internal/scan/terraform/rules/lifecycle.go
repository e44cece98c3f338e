package rules

import (
	"fmt"
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/text/prose"
)

// lifecycleRules are about resources being made, destroyed and put back.
var lifecycleRules = hazard.Rules[*Resource]{
	{
		Name: "prevent-destroy", Risk: drift.High, When: "a resource with `prevent_destroy` would be destroyed",
		Label:     "blocked by prevent_destroy",
		Text:      "It has **`prevent_destroy`** set, so nothing in this stack can be applied until the change is undone or the guard is lifted.",
		Fails:     true,
		Checklist: "The change that would destroy {address} is undone, or its guard is lifted on purpose",
		Applies:   func(s *Resource) bool { return s.destroys() && s.PreventDestroy },
	},
	{
		Name: "tainted", Risk: drift.Medium, When: "the state marks the resource as tainted",
		Text:    "It is **tainted**, so applying replaces it.",
		Applies: func(s *Resource) bool { return s.Tainted },
	},
	{
		Name: "deposed", Risk: drift.Medium, When: "a replacement that failed halfway left the old object behind",
		Label:     "left by a failed replacement",
		Text:      "It is the **old object of a replacement that failed**, and may still be the one in use. Applying destroys it.",
		Checklist: "Nothing still uses {address}", Implies: []string{"destroy"},
		Applies: func(s *Resource) bool { return s.Deposed },
	},
	{
		Name: "data-loss", Risk: drift.Critical, When: "an encryption key or key vault is destroyed",
		Label:     "destroys a key",
		Text:      "Applying **destroys this key**{detail}, and whatever it encrypted can no longer be read.",
		Checklist: "Nothing that is still needed is encrypted with {address}", Implies: []string{"destroy"},
		Applies: func(s *Resource) bool { return s.destroys() && s.has(catalog.EncryptionKey) }, Detail: forcedBy,
	},
	{
		Name: "data-loss", Risk: drift.Critical, When: "a cluster, namespace, project, resource group or custom resource definition is destroyed",
		Label:     "destroys all that is in it",
		Text:      "Applying **destroys it and everything in it**{detail}, including what {tool} does not manage.",
		Checklist: "Everything in {address} is backed up or no longer needed", Implies: []string{"destroy"},
		Applies: func(s *Resource) bool { return s.destroys() && s.has(catalog.Container) }, Detail: forcedBy,
	},
	{
		Name: "data-loss", Risk: drift.High, When: "a queue, topic or log group is destroyed",
		Label:     "loses what it holds",
		Text:      "Applying **destroys it with the messages or logs in it**{detail}.",
		Checklist: "Nothing in {address} is still needed", Implies: []string{"destroy"},
		Applies: func(s *Resource) bool { return s.destroys() && s.has(catalog.PassingData) }, Detail: forcedBy,
	},
	{
		Name: "data-loss", Risk: drift.Critical, When: "a database, volume, bucket or repository is destroyed",
		Label:     "loses its data",
		Text:      "Applying **destroys it with its data**{detail}.",
		Checklist: "The data in {address} is backed up or no longer needed", Implies: []string{"destroy"},
		Applies: func(s *Resource) bool { return s.destroys() && s.isOf(catalog.HoldsData) },
		Detail:  func(s *Resource) prose.Text { return forcedBy(s) + lastCopy(s) },
	},
	{
		Name: "downtime", Risk: drift.High, When: "a server, network, database or workload is destroyed before its replacement exists",
		Label:     "downtime",
		Text:      "Applying **destroys it before the new one exists**{detail}, so it is down in between.",
		Checklist: "An outage of {address} is acceptable, or it gets `create_before_destroy`", Implies: []string{"destroy"},
		Applies: func(s *Resource) bool {
			return s.Is(drift.Replace) && s.destroys() && !s.Item.CreatesFirst && (s.carriesTraffic() || s.isOf(catalog.HoldsData))
		},
		Detail: func(s *Resource) prose.Text {
			if s.isOf(catalog.HoldsData) || s.has(catalog.Container) {
				return "" // data-loss has said it
			}
			return forcedBy(s)
		},
	},
	{
		Name: "destroy", Risk: drift.Low,
		When: "a dashboard or its like, a revision, or something that lives only in the state, is deleted or replaced",
		Text: "Applying destroys it{detail}.",
		Applies: func(s *Resource) bool {
			return s.destroys() && (s.isOf(catalog.Inert) || s.isOf(catalog.Presents) || s.has(catalog.Revision)) && !s.has(catalog.Secret)
		},
		Detail: forcedBy,
	},
	{
		Name: "destroy", Risk: drift.High, When: "something that carries traffic is deleted",
		Text:      "Applying **destroys it**, and whatever goes through it is cut off.",
		Checklist: "{address} is no longer needed",
		Applies:   func(s *Resource) bool { return s.Is(drift.Delete) && s.carriesTraffic() },
	},
	{
		Name: "destroy", Risk: drift.Medium, When: "a guard, a setting, a membership or a credential that no longer works is deleted",
		Text:      "Applying **deletes it**, so what it sets no longer applies.",
		Checklist: "{address} is no longer needed",
		Applies: func(s *Resource) bool {
			isMembership := (s.has(catalog.Membership) || s.isSpent()) && s.isOf(catalog.Access)
			return s.Is(drift.Delete) && (s.isOf(catalog.Guard) || s.isOf(catalog.Configures) || isMembership)
		},
	},
	{
		Name: "destroy", Risk: drift.High, When: "a secret that keeps versions is replaced",
		Text:      "Applying **destroys it with all its versions**{detail}, and makes an empty one.",
		Checklist: "The values of {address} are kept elsewhere, or are no longer needed",
		Applies:   func(s *Resource) bool { return s.Is(drift.Replace) && s.destroys() && s.has(catalog.KeepsVersions) }, Detail: forcedBy,
	},
	{
		Name: "destroy", Risk: drift.High, When: "an identity, or a source of them, is replaced",
		Text:      "Applying **destroys it and makes a new one**{detail}, which nothing knows or trusts yet.",
		Checklist: "Replacing {address} is safe",
		Applies: func(s *Resource) bool {
			isIdentity := s.isOf(catalog.Access) && !s.has(catalog.Membership) && !s.has(catalog.Grant) && !s.has(catalog.Secret)
			return s.Is(drift.Replace) && s.destroys() && isIdentity
		},
		Detail: forcedBy,
	},
	{
		Name: "destroy", Risk: drift.Medium, When: "a guard is destroyed before its replacement exists",
		Text:      "Applying **destroys it before the new one exists**{detail}, so it guards nothing in between.",
		Checklist: "Replacing {address} is safe",
		Applies:   func(s *Resource) bool { return s.destroys() && s.isOf(catalog.Guard) && !s.Item.CreatesFirst }, Detail: forcedBy,
	},
	{
		Name: "destroy", Risk: drift.High, When: "any other resource is deleted",
		Text:      "Applying **destroys it**, and nothing takes its place.",
		Checklist: "{address} is no longer needed",
		Applies:   func(s *Resource) bool { return s.Is(drift.Delete) },
	},
	{
		Name: "destroy", Risk: drift.Medium, When: "any other resource is replaced",
		Text:      "Applying **destroys it and makes a new one**{detail}, which has a new identity.",
		Checklist: "Replacing {address} is safe",
		Applies:   func(s *Resource) bool { return s.destroys() }, Detail: forcedBy,
	},
	{
		Name: "runs-provisioner", Risk: drift.High, When: "a resource with a destroy-time provisioner is destroyed (needs the code)",
		Label:     "runs destroy-time provisioner",
		Text:      "Applying **runs its destroy-time {detail}**.",
		Checklist: "Running the destroy-time provisioner of {address} is safe",
		Applies: func(s *Resource) bool {
			return s.destroys() && len(s.DestroyProvisioners) > 0 && !s.Tainted && !s.Deposed
		},
		Detail: func(s *Resource) prose.Text {
			text := provisioners(s.DestroyProvisioners)
			if s.Is(drift.Replace) && len(s.Provisioners) > 0 {
				text += ", then its " + provisioners(s.Provisioners) + " again"
			}
			return text
		},
	},
	{
		Name: "runs-provisioner", Risk: drift.High, When: "a resource with a provisioner is replaced or re-created",
		Label:     "re-runs provisioner",
		Text:      "Applying **runs its {detail} again**.",
		Checklist: "Running the provisioner of {address} again is safe",
		Applies: func(s *Resource) bool {
			return len(s.Provisioners) > 0 && (s.Is(drift.Replace) || s.Recreates()) && s.Item.Cause != drift.Perpetual
		},
		Detail: createProvisioners,
	},
	{
		Name: "runs-provisioner", Risk: drift.Medium, When: "a resource with a provisioner is new, or is replaced on every apply",
		Label:     "runs provisioner",
		Text:      "Applying **runs its {detail}**.",
		Checklist: "Running the provisioner of {address} is safe",
		Applies:   func(s *Resource) bool { return len(s.Provisioners) > 0 && s.Is(drift.Create, drift.Replace) },
		Detail:    createProvisioners,
	},
	{
		Name: "recreate", Risk: drift.Critical, When: "an encryption key or key vault was deleted outside",
		Label:     "a different key",
		Text:      "It was **deleted outside {tool}**{detail}. **Cancel the deletion while it is pending**: applying makes another key, which decrypts nothing.",
		Checklist: "The deletion of {address} is cancelled, or nothing needs that key",
		Applies:   func(s *Resource) bool { return s.Recreates() && s.has(catalog.EncryptionKey) },
		Detail: func(s *Resource) prose.Text {
			if s.Item.Object.Name == "" {
				return ""
			}
			return inBrackets(prose.Name(s.Item.Object.Name))
		},
	},
	{
		Name: "recreate", Risk: drift.High, When: "something that held data was deleted outside",
		Label:     "comes back empty",
		Text:      "It was **deleted outside {tool}**, and applying brings it back **without its data**.",
		Checklist: "The data of {address} is restored, or is not needed",
		Applies:   func(s *Resource) bool { return s.Recreates() && s.isOf(catalog.HoldsData) },
	},
	{
		Name: "recreate", Risk: drift.Medium, When: "a local file was deleted or edited, which its provider does not tell apart",
		Label:     "written again",
		Text:      "It was **deleted or edited outside {tool}**, and applying writes it again.",
		Checklist: "Writing {address} again loses nothing",
		Applies:   func(s *Resource) bool { return s.Recreates() && s.has(catalog.LocalFile) },
	},
	{
		Name: "recreate", Risk: drift.Low, When: "a dashboard or its like was deleted outside",
		Label:   "re-create",
		Text:    "It was deleted outside {tool}, and applying re-creates it.",
		Applies: func(s *Resource) bool { return s.Recreates() && s.isOf(catalog.Presents) },
	},
	{
		Name: "recreate", Risk: drift.Medium, When: "any other resource was deleted outside",
		Label:     "re-create",
		Text:      "It was **deleted outside {tool}**, and applying re-creates it. If the deletion was deliberate, remove it from the code instead.",
		Checklist: "{address} should come back",
		Applies:   (*Resource).Recreates,
	},
	{
		Name: "reverts-manual-change", Risk: drift.Low, When: "applying undoes only names, descriptions, labels, slight tuning or their like that were changed outside",
		Text: "Applying undoes an outside change to {detail}.",
		Applies: func(s *Resource) bool {
			matters := func(leaf diff.Leaf) bool {
				return diff.FromOutside(leaf) && !s.isCosmetic(leaf) && !s.isSlightTuning(leaf) && !IsRestart(leaf)
			}
			return s.Edits() && s.Changes(diff.FromOutside) && !s.Changes(matters)
		},
		Detail: func(s *Resource) prose.Text { return s.Paths(diff.FromOutside) },
	},
	{
		Name: "reverts-manual-change", Risk: drift.Medium, When: "applying undoes any other change that was made outside",
		Text:      "Applying **undoes an outside change** to {detail}.",
		Checklist: hazard.RevertChecklist,
		Applies:   func(s *Resource) bool { return s.Edits() && s.Changes(diff.FromOutside) },
		Detail:    func(s *Resource) prose.Text { return s.Paths(diff.FromOutside) },
	},
	{
		Name: "possible-rename", Risk: drift.Medium, When: "a deleted and a created resource have the same type and settings",
		Label:     "renamed?",
		Text:      "It looks **renamed to {detail}**, and a `moved` block would keep it instead of destroying it.",
		Checklist: "{address} gets a `moved` block, or is really meant to be made anew",
		Applies:   func(s *Resource) bool { return s.Is(drift.Delete) && s.RenamedTo != "" },
		Detail:    func(s *Resource) prose.Text { return prose.Quote(s.RenamedTo) }, Snippet: movedBlock,
	},
	{
		Name: "possible-rename", Risk: drift.Low, When: "the created half of such a pair",
		Label:   "renamed?",
		Text:    "It looks like {detail} under a new name, and a `moved` block would keep the existing one.",
		Applies: func(s *Resource) bool { return s.RenamedFrom != "" },
		Detail:  func(s *Resource) prose.Text { return prose.Quote(s.RenamedFrom) }, Snippet: movedBlock,
	},
	{
		Name: "leaves-unmanaged", Risk: drift.Low, When: "a `removed` block forgets a resource without destroying it",
		Label:   "stays, unmanaged",
		Text:    "It keeps existing, but {tool} stops managing it and will no longer see its drift.",
		Applies: func(s *Resource) bool { return s.Is(drift.Forget) || s.KeepsOld },
	},
	{
		Name: "invokes-action", Risk: drift.Medium, When: "the change triggers a Terraform `action`",
		Label:     "invokes an action",
		Text:      "Applying **invokes {detail}**, whose effects the plan does not show.",
		Checklist: "The action that {address} invokes is safe to run",
		Applies:   func(s *Resource) bool { return len(s.Invokes) > 0 },
		Detail:    func(s *Resource) prose.Text { return prose.QuoteList(s.Invokes, 3) },
	},
}

// isSpent reports whether a credential says of itself that it no longer works.
func (s *Resource) isSpent() bool {
	isSet := func(name string) bool { return diff.Get(s.Before, name) == true }
	return slices.ContainsFunc([]string{"expired", "invalid", "revoked"}, isSet)
}

func forcedBy(s *Resource) prose.Text {
	if paths := s.Paths(func(leaf diff.Leaf) bool { return leaf.ForcesReplacement }); paths != "" {
		return " (forced by " + paths + ")"
	}
	return ""
}

func createProvisioners(s *Resource) prose.Text { return provisioners(s.Provisioners) }

func provisioners(kinds []string) prose.Text {
	if len(kinds) == 1 {
		return prose.Quote(kinds[0]) + " provisioner"
	}
	return prose.QuoteList(kinds, 3) + " provisioners"
}

func movedBlock(s *Resource) string {
	return fmt.Sprintf("moved {\n  from = %s\n  to   = %s\n}", s.RenamedFrom, s.RenamedTo)
}

// lastCopy reads the resource as it is, since a destroy goes by the state and not by the new code.
func lastCopy(s *Resource) prose.Text {
	if diff.Get(s.Before, "skip_final_snapshot") == true {
		return ", and takes **no final snapshot** (`skip_final_snapshot`)"
	}
	for _, attribute := range []string{"force_destroy", "force_delete", "drop_cascade", "delete_contents_on_destroy"} {
		if diff.Get(s.Before, attribute) == true {
			return ", **even if it is not empty** (" + prose.Quote(attribute) + ")"
		}
	}
	return ""
}
