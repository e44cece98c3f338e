package findings_test

import (
	"fmt"
	"strings"
	"testing"

	"driftbot/internal/drift/assess"
	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
	"driftbot/internal/kube"
	"driftbot/internal/kube/findings"
	. "driftbot/internal/lab/forgelab"
)

// engine is the least that an engine has to be.
type engine func(*assess.Builder)

func (engine) Secrets(*redact.Secrets) {}

func (e engine) Describe(out *assess.Builder) error {
	e(out)
	return nil
}

func (e engine) report() assess.Assessment {
	return assess.Report(assess.Heading{}, assess.Policy{}, e)
}

func object(t *testing.T, name, fields string) kube.Object {
	text := fmt.Sprintf("{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, uid: %[1]s}, %s}", name, fields)
	return Try(kube.ParseYAML([]byte(text))).Must(t)
}

// inRelease returns the findings of a release that has one ConfigMap, and how many gaps it left.
func inRelease(t *testing.T, release findings.Release, live map[kube.Ref]kube.Object) (found []*findings.Finding, gaps int) {
	release.Release = &kube.Release{Objects: []kube.Object{object(t, "a", "data: {k: old}")}}
	release.Cluster = &kube.Cluster{Objects: live}
	release.WithoutDeclared = func(leaves []diff.Leaf, _ kube.Ref) []diff.Leaf { return leaves }
	report := engine(func(out *assess.Builder) {
		release.Out = out
		found = release.EditedObjects()
	}).report()
	return found, len(report.NotChecked)
}

func TestWhatAnUpgradeUndoes(t *testing.T) {
	for fields, want := range map[string]string{
		"data: {k: new}":                  "Applying upgrades the release, which undoes that",
		"data: {k: old, more: new}":       "No upgrade of the release removes what was added",
		"data: {k: new, more: new}":       "puts back what its manifest sets, and leaves what was added",
		"data: {k: new}, immutable: true": "next upgrade can fail",
	} {
		live := object(t, "a", fields)
		found, _ := inRelease(t, findings.Release{Upgrades: true}, map[kube.Ref]kube.Object{live.Ref(): live})
		if len(found) != 1 || !strings.Contains(string(found[0].Fate()), want) {
			t.Errorf("%s: got %v, want one that says %q", fields, found, want)
		}
	}
}

func TestAnObjectThatWasNotReadIsAGapAndNoDeletion(t *testing.T) {
	found, gaps := inRelease(t, findings.Release{}, nil)
	Equal(t, "findings and gaps", []int{len(found), gaps}, []int{0, 1})
}

func TestWhatATemplateMayHaveMadeOfASecretIsHidden(t *testing.T) {
	live := object(t, "a", "data: {k: new}")
	for _, hasSecrets := range []bool{true, false} {
		found, _ := inRelease(t, findings.Release{HasSecrets: hasSecrets}, map[kube.Ref]kube.Object{live.Ref(): live})
		Equal(t, "hidden", found[0].Leaves[0].Sensitive, hasSecrets)
	}
}

func TestWhatAnyTargetManagesIsNotUnmanaged(t *testing.T) {
	cluster := &kube.Cluster{Others: []kube.Object{object(t, "own", ""), object(t, "claimed", ""), object(t, "debug", "")}}
	searching := engine(func(out *assess.Builder) {
		for _, f := range findings.Unmanaged(out, cluster, map[string]bool{"ConfigMap own": true}) {
			out.Add(f)
		}
	}).report()
	other := engine(func(out *assess.Builder) { findings.Claim(out, "claimed") }).report()
	searching.Discount(map[string]bool{other.Claims[0]: true})
	Equal(t, "findings", len(searching.Observed), 1)
	Equal(t, "address", searching.Observed[0].Address, "ConfigMap debug")
}
