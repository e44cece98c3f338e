package assess_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"driftbot/internal/assess"
	"driftbot/internal/config"
	"driftbot/internal/diff"
	"driftbot/internal/drift"
	"driftbot/internal/safety"
)

func policyOf(t *testing.T, yaml string) assess.Policy {
	t.Helper()
	repository, err := config.ParseRepository(".driftbot.yaml", []byte(yaml))
	if err != nil {
		t.Fatal(err)
	}
	return assess.Policy{Ignore: repository.Ignore, Rules: repository.Rules, Now: time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC)}
}

// assessed reports on three resources: one scaled outside with a new image in code, one replaced, and one only observed.
func assessed(policy assess.Policy) *assess.Builder {
	replicas := diff.Leaf{Path: diff.Path{diff.Key("spec"), diff.Index(0), diff.Key("replicas")}, Cause: drift.Outside}
	image := diff.Leaf{Path: diff.Path{diff.Key("image")}, Cause: drift.Code}
	out := assess.New(drift.Report{Target: "stacks/app", Engine: drift.Tofu}, policy)
	out.Add(safety.Subject{Item: drift.Item{Address: "app.web[0]", Action: drift.Update}, Leaves: []diff.Leaf{replicas, image}})
	out.Add(safety.Subject{Item: drift.Item{Address: "module.billing.db.main", Action: drift.Replace}, Leaves: []diff.Leaf{image}})
	out.Add(safety.Subject{Item: drift.Item{Address: "node.a", Action: drift.Update}, Leaves: []diff.Leaf{replicas}, Observed: true})
	out.Finish(nil)
	return out
}

func outline(report drift.Report) []string {
	var lines []string
	for _, item := range report.Findings() {
		line := fmt.Sprintf("%s %s %s", item.Address, item.Cause, item.Risk)
		for _, note := range item.Notes {
			line += " " + note.Rule
		}
		lines = append(lines, line)
	}
	for _, ignored := range report.Ignored {
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprintln("ignored", ignored.Address, strings.Join(ignored.Attributes, ","), ignored.Reason, ignored.Until)), " "))
	}
	return append(lines, report.Warnings...)
}

func TestIgnoresAndRules(t *testing.T) {
	const db, web = "module.billing.db.main code medium destroy", "app.web[0] both medium reverts-manual-change"
	for yaml, want := range map[string][]string{
		``: {db, web},
		`ignore: [{address: "app.*", attributes: ["spec.*.replicas"], reason: autoscaled, until: 2027-03-02}]`: {
			db, "app.web[0] code low", "ignored app.web[0] spec.0.replicas autoscaled 2027-03-02"},
		`ignore: [{address: app.web, until: 2027-03-01}]`:                      {db, web, "The ignore for `app.web` expired on 2027-03-01. Extend it or remove it."},
		`ignore: [{address: module.billing}]`:                                  {web, "ignored module.billing.db.main"},
		`ignore: [{address: module.billing, target: other/*}]`:                 {db, web},
		`ignore: [{actions: update}]`:                                          {db, "ignored app.web[0]", "ignored node.a"},
		`ignore: [{address: module.billing, attributes: image}]`:               {db, web},
		`ignore: [{attributes: image, actions: replace}]`:                      {web, "ignored module.billing.db.main"},
		`rules: [{name: own, address: "module.*", risk: critical}]`:            {"module.billing.db.main code critical destroy own", web},
		`rules: [{name: own, actions: replace, risk: low}]`:                    {db + " own", web},
		`rules: [{name: own, attributes: spec.replicas}]`:                      {db, web + " own"},
		`rules: [{name: own, address: node.a, observed: true}]`:                {db, web, "node.a outside medium own"},
		"ignore: [{attributes: spec}]\nrules: [{name: own, attributes: spec}]": {db, "app.web[0] code low", "ignored app.web[0] spec.0.replicas", "ignored node.a"},
	} {
		if difference := cmp.Diff(want, outline(assessed(policyOf(t, yaml)).Report)); difference != "" {
			t.Errorf("%s: -want +got:\n%s", yaml, difference)
		}
	}
}

func TestOnlyAWholeRunCallsAnIgnoreUnused(t *testing.T) {
	policy := policyOf(t, `ignore: [{address: app.web}, {address: gone.a}, {address: gone.b, until: 2020-01-01}]`)
	const unused, expired = "The ignore for `gone.a` matches nothing. Correct it, or remove it if the drift is gone for good.",
		"The ignore for `gone.b` expired on 2020-01-01. Extend it or remove it."
	for sawEverything, want := range map[bool][]string{true: {unused, expired}, false: {expired}} {
		if difference := cmp.Diff(want, assess.IgnoreWarnings(policy, assessed(policy).MatchedIgnores(), sawEverything)); difference != "" {
			t.Errorf("-want +got:\n%s", difference)
		}
	}
}

func TestAddressesThatHideASecretStayApart(t *testing.T) {
	out := assess.New(drift.Report{Engine: drift.Tofu}, assess.Policy{})
	for range 2 {
		out.Add(safety.Subject{Item: drift.Item{Address: `a.b["[hidden]"]`, Action: drift.Update}})
	}
	if difference := cmp.Diff([]string{`a.b["[hidden]"] unknown low`, `a.b["[hidden]"] (2) unknown low`}, outline(out.Finish(nil))); difference != "" {
		t.Errorf("-want +got:\n%s", difference)
	}
}
