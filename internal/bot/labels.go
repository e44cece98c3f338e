package bot

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/forge"
	"driftbot/internal/issue/triage"
)

func (s *sync) relabel(ctx context.Context, action triage.Action) error {
	carries := func(name string) bool { return hasLabel(s.issues.byNumber[action.Number].Issue, name) }
	var problems []error
	for _, name := range pie.Filter(action.RemoveLabels, carries) {
		problems = append(problems, s.writer.RemoveLabel(ctx, action.Number, name))
	}
	if missing := pie.FilterNot(action.AddLabels, carries); len(missing) > 0 {
		problems = append(problems, s.writer.AddLabels(ctx, action.Number, pie.Map(missing, labelNamed)))
	}
	return errors.Join(problems...)
}

func hasLabel(issue forge.Issue, name string) bool {
	return slices.ContainsFunc(issue.Labels, func(label string) bool { return strings.EqualFold(label, name) })
}

var ownLabels = map[string]forge.Label{
	triage.DefaultLabel:           {Color: "5319e7", Description: "Infrastructure differs from its code"},
	triage.FailureLabel:           {Color: "24292f", Description: "driftbot cannot scan this, or not all of it"},
	triage.DashboardLabel:         {Color: "1d76db", Description: "All drift in this repository"},
	triage.RiskLabel + "low":      {Color: "c2e0c6", Description: "Applying should be harmless"},
	triage.RiskLabel + "medium":   {Color: "fbca04", Description: "Applying needs a look"},
	triage.RiskLabel + "high":     {Color: "d93f0b", Description: "Applying can break something"},
	triage.RiskLabel + "critical": {Color: "b60205", Description: "Applying can lose data"},
}

func labelNamed(name string) forge.Label {
	label := ownLabels[name]
	label.Name = name
	return label
}
