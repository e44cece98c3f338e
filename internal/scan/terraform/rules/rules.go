// Package rules holds the safety rules for OpenTofu, Terraform and Terragrunt.
//
// What a type or an attribute means comes from package catalog. A change that neither that nor
// a rule understands gets the note not-judged. The package does no I/O.
package rules

import (
	"slices"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/kube/findings"
	"driftbot/internal/text/prose"
)

// All is the table.
var All = slices.Concat(judged, unjudgedRules)

var judged = slices.Concat(lifecycleRules, secretRules, exposureRules, firewallRules, routeRules, listRules, accessRules, minorListRules,
	pie.Flat(pie.Map(guards, guard.rules)), limitRules, startsOffRules, retentionRules, irreversibleRules, incidentRules,
	recipientRules, orderRules, thresholdRules, serviceRules, dnsRules, undeclaredRules, clusterRules, absenceRules)

// Resource is a change in a plan, with what the plan and its code say beyond its values.
type Resource struct {
	hazard.Subject
	Tainted, Deposed, PreventDestroy bool
	// KeepsOld means that the old object is forgotten and not destroyed.
	KeepsOld                          bool
	Provisioners, DestroyProvisioners []string
	// RenamedFrom and RenamedTo are set on both halves of what looks like a rename.
	RenamedFrom, RenamedTo string
	// Dependents lists the resources that depend on this one. It is a function because few rules need it.
	Dependents func() []string
	// RefersToNew reports whether one of the attributes comes from a resource that the plan creates.
	RefersToNew func(attributes ...string) bool
	// Invokes lists the Terraform actions that the change triggers.
	Invokes []string
	// Stack finds what it attaches. Forecasts are by ForecastKey.
	Stack     Stack
	Forecasts map[string]Forecast
	// Rivals are the resources that declare what it does, in another way.
	Rivals []string

	// Account is the one that the stack is in, if that is known.
	Account string
	// Recorded is what the state knew of a resource that was changed or deleted outside.
	Recorded any
	// Undeclared lists the attributes of an observed resource that hold only what no code declares.
	Undeclared []string
	// Swapped is the attribute of one that shows that its code or secret was replaced.
	Swapped string

	// InRelease marks an object of a Helm release.
	InRelease bool
	// Custom marks a custom resource, which Helm patches without looking at the live one.
	Custom bool
	// Objects are what the upgrade of a release does.
	Objects findings.Judged
	// IsRendered means that those are all that it does.
	IsRendered bool
	// WayOut says how to free a release that Helm refuses to upgrade.
	WayOut prose.Text
	// Import is the block that would adopt an object that is in no code.
	Import string

	// unjudged picks out the differences that nothing understands, once the other rules have run.
	unjudged diff.Test
	// isView marks the result of outsideChange or liveState.
	isView bool
	// reverses is set on such a one if it takes back every difference of that plan.
	reverses *Resource
	// alreadyHad is set on an outside change: what the state knew, which that change cannot have brought about.
	alreadyHad any

	outside        *Resource
	live           *Resource
	cachedType     *catalog.Type
	cachedReadings []catalog.Reading
	cachedGrant    *grant
	cachedTraffic  *traffic

	cachedAttachments *attachments
}

// Real returns the values of the object that exists, or did, or else of the one that will.
func (s *Resource) Real() any {
	sides := []any{s.Before, s.Recorded, s.After}
	if s.Observed {
		sides = []any{s.After, s.Before}
	}
	return sides[max(0, slices.IndexFunc(sides, func(side any) bool { return side != nil }))]
}

// Notes implements hazard.Finding.
func (s *Resource) Notes(tool prose.Text) []drift.Note {
	notes := judged.Notes(s, tool)
	notes = append(notes, s.notJudged(notes, tool)...)
	for i := 0; s.Observed && i < len(notes); i++ {
		notes[i].Text = prose.Fill(notes[i].Text, "{fate}", s.fate())
	}
	return append(notes, s.Objects.Notes(s.Observed)...)
}

func (s *Resource) destroys() bool { return s.Is(drift.Delete, drift.Replace) && !s.KeepsOld }

// isNew leaves out what applying only brings back.
func (s *Resource) isNew() bool { return s.Is(drift.Create) && !s.Recreates() }

// substantial leaves out what changes nothing that runs: order, layout, tags and descriptions.
func substantial(leaf diff.Leaf) bool {
	if leaf.Kind == drift.Reordered || leaf.Kind == drift.Reformatted || len(leaf.Path) == 0 {
		return false
	}
	top := leaf.Path[0].Key
	if len(leaf.Path) > 1 && (top == "manifest" || top == "object") {
		top = leaf.Path[1].Key
	}
	return !annotates(leaf) && top != "labels" && top != "metadata" && top != "timeouts"
}

// annotates picks out what only people read.
func annotates(leaf diff.Leaf) bool {
	return len(leaf.Path) > 0 && (leaf.Path[0].Key == "tags" && leaf.Path.Name() != "tags" || leaf.Path[0].Key == "tags_all") ||
		slices.Contains([]string{"description", "comment", "Sid"}, leaf.Path.Name())
}
