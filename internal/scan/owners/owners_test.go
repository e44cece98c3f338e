package owners

import (
	"slices"
	"testing"

	"driftbot/internal/drift"
)

func TestBothDialects(t *testing.T) {
	report := drift.Report{Items: []drift.Item{{File: "modules/db/main.tf"}}, Context: drift.Context{Path: "stacks/net"}}
	for _, c := range []struct {
		folder, text string
		want         []string
	}{
		{".github", "* @all\r\n/stacks/ @ops # and not @comment\r\n/stacks/net/ @net @acme/team a@example.test\r\n", []string{"net", "all"}},
		{".", "*.tf @tf\n/modules/\n", []string{"tf"}},
		{".github", "[bad @x\ndocs/ @writer\n", nil},
		{".gitea", "stacks/.* @ops\n.*\\\\.tf @tf\n( @broken\n", []string{"tf", "ops"}},
		{"docs", "stacks/net/.* @net\n!stacks/.* @rest\n", []string{"net", "rest"}},
	} {
		if got := Parse(c.folder, c.text).Of(report, "main.tf"); !slices.Equal(got, c.want) {
			t.Errorf("%q gave %v, want %v", c.text, got, c.want)
		}
	}
}
