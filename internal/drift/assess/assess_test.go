package assess_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"driftbot/internal/cli/builtin"
	"driftbot/internal/drift/redact"
	"driftbot/internal/scan/terraform/rules"
	"driftbot/internal/text/prose"

	"github.com/google/go-cmp/cmp"

	"driftbot/internal/config"
	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
)

func policyOf(t *testing.T, yaml string) assess.Policy {
	t.Helper()
	repository, err := config.ParseRepository(".driftbot.yaml", []byte(yaml), builtin.Engines().Choices())
	if err != nil {
		t.Fatal(err)
	}
	return assess.Policy{Ignore: repository.Ignore, Rules: repository.Rules, Now: time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC)}
}

// evidence knows one secret, and describes itself with a function.
type evidence func(*assess.Builder)

const secret = "CANARY-7f3a9c"

func (evidence) Secrets(secrets *redact.Secrets) {
	secrets.Add(secret)
	secrets.AddFolder("/home/ci/checkout", "")
}

func (e evidence) Describe(out *assess.Builder) error {
	e(out)
	return nil
}

func report(policy assess.Policy, describe evidence) assess.Assessment {
	return assess.Report(assess.Heading{Target: "stacks/app", ToolName: "OpenTofu"}, policy, describe)
}

// assessed reports on three resources: one scaled outside with a new image in code, one replaced, and one only observed.
func assessed(policy assess.Policy) assess.Assessment {
	replicas := diff.Leaf{Path: diff.Path{diff.Key("spec"), diff.Index(0), diff.Key("replicas")}, Kind: drift.Modified, Before: "2", After: "3", Cause: drift.Outside}
	image := diff.Leaf{Path: diff.Path{diff.Key("image")}, Cause: drift.Code}
	return report(policy, func(out *assess.Builder) {
		for _, subject := range []hazard.Subject{
			{Item: drift.Item{Address: "app.web[0]", Action: drift.Update}, Leaves: []diff.Leaf{replicas, image}},
			{Item: drift.Item{Address: "module.billing.db.main", Action: drift.Replace}, Leaves: []diff.Leaf{image}},
			{Item: drift.Item{Address: "node.a", Action: drift.Update}, Leaves: []diff.Leaf{replicas}, Observed: true},
		} {
			out.Add(&rules.Resource{Subject: subject})
		}
	})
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
	for _, warning := range report.Warnings {
		lines = append(lines, string(warning))
	}
	return lines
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
	for sawEverything, want := range map[bool][]prose.Text{true: {unused, expired}, false: {expired}} {
		if difference := cmp.Diff(want, assess.IgnoreWarnings(policy, assessed(policy).MatchedIgnores, sawEverything)); difference != "" {
			t.Errorf("-want +got:\n%s", difference)
		}
	}
}

func TestAddressesThatHideASecretStayApart(t *testing.T) {
	result := report(assess.Policy{}, func(out *assess.Builder) {
		for range 2 {
			out.Add(&hazard.Subject{Item: drift.Item{Address: `a.b["` + secret + `"]`, Action: drift.Update}})
		}
	})
	if difference := cmp.Diff([]string{`a.b["[hidden]"] unknown low`, `a.b["[hidden]"] (2) unknown low`}, outline(result.Report)); difference != "" {
		t.Errorf("-want +got:\n%s", difference)
	}
}

func TestACarelessEngineLeaksNothing(t *testing.T) {
	careless := evidence(func(out *assess.Builder) {
		quoted := prose.Quote(secret)
		item := drift.Item{Address: secret, PreviousAddress: secret, Family: secret, Workload: secret, Detail: quoted, Hosts: []string{secret}}
		item.Action = drift.Delete
		leaves := diff.Compare(diff.Input{Before: map[string]any{"tags": map[string]any{secret: secret}}})
		out.Add(&rules.Resource{Subject: hazard.Subject{Item: item, Leaves: leaves}, RenamedTo: secret})
		out.Refresh(drift.Refresh{Address: secret, Effect: drift.Restart, Because: []string{secret}, Hosts: []string{secret}})
		out.Catalogs([]drift.Nodes{{Names: []string{secret}}}, drift.Catalog{})
		out.NotChecked(secret, quoted)
		out.Warn(quoted)
		out.Health(drift.Health{Detail: quoted})
		out.Incomplete("/home/ci/checkout/a: "+secret, secret)
		out.Context.Reproduce = []string{"tool --password " + secret}
	})
	// The secret comes from evidence that is listed later.
	unaware := struct{ assess.Evidence }{assess.Failure(errors.New("/home/ci/checkout/b: " + secret))}
	for _, all := range [][]assess.Evidence{{careless}, {unaware, careless}} {
		text, err := json.Marshal(assess.Report(assess.Heading{}, assess.Policy{Values: redact.All}, all...).Report)
		if err != nil || strings.Contains(string(text), "CANARY") || strings.Contains(string(text), "/home") {
			t.Errorf("%v\n%s", err, text)
		}
	}
}

func TestOneEditOnSeveralHostsIsOneItem(t *testing.T) {
	result := report(assess.Policy{Values: redact.All}, func(out *assess.Builder) {
		for _, edit := range [][2]string{{"web2", "8"}, {"web1", "8"}, {"db1", "9"}} {
			host := edit[0]
			leaves := diff.Compare(diff.Input{
				Before: map[string]any{"content": "name " + host + "\nworkers 4\n"},
				After:  map[string]any{"content": "name " + host + "\nworkers " + edit[1] + "\n"},
			})
			item := drift.Item{Address: "app.conf", Action: drift.Update, Hosts: []string{host}, Detail: "on " + prose.Quote(host)}
			out.Add(&hazard.Subject{Item: item, Leaves: leaves})
			out.Refresh(drift.Refresh{Address: "app", Effect: drift.Restart, Hosts: []string{host}, Because: []string{"app.conf"}})
		}
	})
	var got []string
	for _, item := range result.Items {
		got = append(got, fmt.Sprint(item.Hosts, " ", item.Detail))
	}
	slices.Sort(got)
	got = append(got, fmt.Sprint(result.Refreshes, result.Restarts))
	want := []string{"[db1] on `db1`", "[web1 web2] on `web1` (varies by host)", "[{app restart [app.conf] [db1 web1 web2] 0 0}] [app]"}
	if difference := cmp.Diff(want, got); difference != "" {
		t.Errorf("-want +got:\n%s", difference)
	}
}

func TestAnIgnoreWithHostsLeavesTheOtherHosts(t *testing.T) {
	policy := policyOf(t, `ignore: [{address: "base : *", hosts: ["rescue*"]}, {hosts: [spare1]}]`)
	got := report(policy, func(out *assess.Builder) {
		for _, address := range []string{"base : motd", "web : site"} {
			out.Add(&hazard.Subject{Item: drift.Item{Address: address, Action: drift.Update, Hosts: []string{"prod1", "rescue1", "spare1"}}})
		}
		out.Add(&hazard.Subject{Item: drift.Item{Address: "base : on no host", Action: drift.Update}})
	})
	var left []string
	for _, item := range got.Items {
		left = append(left, fmt.Sprint(item.Address, item.Hosts))
	}
	if diff := cmp.Diff([]string{"base : motd[prod1]", "base : on no host[]", "web : site[prod1 rescue1]"}, left); diff != "" {
		t.Error(diff)
	}
}

func BenchmarkManyIgnores(b *testing.B) {
	const count = 8000
	var policy assess.Policy
	for i := range count {
		policy.Ignore = append(policy.Ignore, config.Ignore{Address: []string{fmt.Sprintf([]string{"app.web%d", "*.web%d"}[i%2], i)}})
	}
	for b.Loop() {
		report(policy, func(out *assess.Builder) {
			for i := range count {
				out.Add(&hazard.Subject{Item: drift.Item{Address: fmt.Sprint("app.web", i), Action: drift.Update}})
			}
		})
	}
}

// noted is an observed change with one note from its engine.
type noted struct {
	hazard.Subject
	risk drift.Risk
}

func (n *noted) Notes(prose.Text) []drift.Note { return []drift.Note{{Rule: "engine", Risk: n.risk}} }

func TestAnObservedChangeOpensAnIssueFromMediumRiskOrByARepositorysRule(t *testing.T) {
	result := report(policyOf(t, "rules: [{name: ours, address: [watched], risk: low, observed: true}]"), func(out *assess.Builder) {
		for address, risk := range map[string]drift.Risk{"low": drift.Low, "medium": drift.Medium, "watched": drift.Low} {
			out.Add(&noted{Subject: hazard.Subject{Item: drift.Item{Address: address, Action: drift.Update}, Observed: true}, risk: risk})
		}
	})
	if got := drift.Addresses(result.Findings()); !slices.Equal(got, []string{"medium", "watched"}) {
		t.Errorf("got %q", got)
	}
}
