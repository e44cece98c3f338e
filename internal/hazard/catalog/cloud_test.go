package catalog_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"driftbot/internal/drift"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/lab"
)

func TestEachKindHasAWayOutAndNamesOnlyKinds(t *testing.T) {
	for _, cloud := range catalog.Clouds() {
		for _, kind := range cloud.Kinds {
			if len(kind.Key) == 0 || len(kind.Delete) == 0 || kind.Service == "" {
				t.Errorf("%s needs a key, a service and a command that deletes it", kind.Type)
			}
			for _, other := range append(slices.Collect(maps.Values(kind.Inside)), kind.PartOf.Type) {
				if other != "" && other != "*" && cloud.KindOf(other) == nil {
					t.Errorf("%s names %s, which is not searched for", kind.Type, other)
				}
			}
		}
	}
}

func TestTheManualHasEachKindAndItsPermissions(t *testing.T) {
	page, err := os.ReadFile(filepath.Join(lab.Root(), "docs", "reference", "inventory.md"))
	if err != nil {
		t.Fatal(err)
	}
	needs := []string{"cloudtrail:LookupEvents", "tag:GetResources"}
	for _, cloud := range catalog.Clouds() {
		for _, kind := range cloud.Kinds {
			needs = append(needs, kind.Needs...)
			if !strings.Contains(string(page), "`"+strings.TrimPrefix(kind.Type, "aws_")+"`") {
				t.Errorf("the manual lacks %s", kind.Type)
			}
		}
	}
	var allowed []string
	for _, action := range regexp.MustCompile(`"([a-z0-9]+:[A-Z][\w*]+)"`).FindAllSubmatch(page, -1) {
		allowed = append(allowed, string(action[1]))
	}
	if difference := cmp.Diff(drift.SortedSet(needs), drift.SortedSet(allowed)); difference != "" {
		t.Errorf("the manual's policy (-needed +allowed):\n%s", difference)
	}
}
