package apply_test

import (
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
	"driftbot/internal/resolve/apply"
)

func TestWhichLaterCommitsNeedANewReview(t *testing.T) {
	reviewed := record.Record{Report: drift.Report{Commit: "aaaaaaa"}}
	for file, matters := range map[string]bool{
		"stacks/other/main.tf": false, "stacks/app/nested/main.tf": false, "stacks/app/README.md": false, "docs/picture.png": false,
		"stacks/app/main.tf": true, "modules/net/main.tf": true, "scripts/x.sh": true, ".github/workflows/apply.yml": true,
		// The root is a target too, and holds everything.
		"main.tf": true, "stacks/common.tfvars": true,
		"stacks/other/shared.yaml": true, "stacks/other/conf/new.md": true,
		// A link on the way to what is named, and a module inside another target.
		"stacks/other/link": true, "stacks/host/module/main.tf": true,
		// A link on the way to its code, with the name of a document.
		"modules/link.md": true,
	} {
		code := apply.Code{
			Commit: "bbbbbbb", Changed: []string{file}, IsCompared: true,
			Own:     []string{"stacks/app", "modules/net", "stacks/host/module", "modules/link.md/db"},
			Named:   []string{"stacks/other/shared.yaml", "stacks/other/conf", "stacks/other/link/file"},
			Targets: drift.TargetFolders{".": true, "stacks/app": true, "stacks/app/nested": true, "stacks/other": true, "stacks/host": true},
		}
		if why := apply.WhyUnseen(reviewed, code); (why != "") != matters {
			t.Errorf("%s: got %q, want a refusal: %v", file, why, matters)
		}
		code.Runs = "a provisioner"
		if apply.WhyUnseen(reviewed, code) == "" {
			t.Errorf("%s passed, though a provisioner can read it", file)
		}
	}
	if why := apply.WhyUnseen(reviewed, apply.Code{Commit: "bbbbbbb"}); !strings.Contains(string(why), "lacks that commit") {
		t.Errorf("with nothing to compare with, got %q", why)
	}
}
