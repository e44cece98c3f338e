package engine_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"driftbot/internal/config"
	"driftbot/internal/drift"
	"driftbot/internal/issue/wording"
	"driftbot/internal/scan/engine"
	"driftbot/internal/text/prose"
)

func tool(name drift.Engine, title prose.Text, aliases ...string) engine.Tool {
	return engine.Tool{Engine: name, Aliases: aliases, Wording: wording.Engine{Name: title}}
}

var set = engine.Set{
	{
		Tools: []engine.Tool{tool("saw", "Saw", "handsaw"), tool("axe", "Axe")}, TakesWorkspaces: true,
		Choose: func(engine.Target) engine.Choice { return engine.Choice{Engine: "axe"} },
	},
	{Tools: []engine.Tool{tool("rake", "Rake")}},
}

func TestEachToolLeadsToItsDefinition(t *testing.T) {
	for name, want := range map[drift.Engine][2]prose.Text{
		"saw": {"Saw", "Saw and Axe"}, "axe": {"Axe", "Saw and Axe"}, "rake": {"Rake", "Rake"}, "unknown": {},
	} {
		if got := [2]prose.Text{set.Tool(name).Wording.Name, set.Of(name).Title()}; got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
		if got := set.Wording()[name].Name; got != want[0] {
			t.Errorf("issues call %s %q", name, got)
		}
	}
}

func TestADefinitionThatDoesNotChooseHasItsFirstTool(t *testing.T) {
	if got := set.Default().ToolFor(engine.Target{}); got.Engine != "axe" {
		t.Errorf("got %+v, want the first definition's own choice", got)
	}
	if got := set.Of("rake").ToolFor(engine.Target{}); got.Engine != "rake" || got.Why == "" {
		t.Errorf("got %+v, want the rake and a reason", got)
	}
}

func TestAConfigurationMayNameEveryTool(t *testing.T) {
	want := []config.Engine{
		{Name: "saw", Aliases: []string{"handsaw"}, TakesWorkspaces: true}, {Name: "axe", TakesWorkspaces: true}, {Name: "rake"},
	}
	if difference := cmp.Diff(want, set.Choices()); difference != "" {
		t.Errorf("-want +got:\n%s", difference)
	}
}

func TestWhatTheWorkspaceInASettingStandsFor(t *testing.T) {
	inherited := []string{"TF_WORKSPACE=inherited"}
	for want, target := range map[string]engine.Target{
		"file/file.tfvars":           {Variant: "file", Workspace: "own", Env: inherited},
		"own/own.tfvars":             {Workspace: "own", Env: inherited},
		"inherited/inherited.tfvars": {Env: inherited},
		"default/default.tfvars":     {},
	} {
		if got := target.Fill("${workspace}/${workspace}.tfvars"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
