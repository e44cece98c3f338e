package drift

import "testing"

func TestWhichFilesTouchATarget(t *testing.T) {
	all := TargetFolders{".": true, "app": true, "app/nested": true, "application": true}
	for _, c := range []struct {
		file, place string
		touches     bool
	}{
		{"app/main.tf", "app", true},
		{"app/files/motd", "app", true},
		{"application/main.tf", "app", false},
		{"app/nested/main.tf", "app", false},
		{"app/nested/main.tf", "app/nested", true},
		{"app/nested/shared.tfvars", "app/nested/shared.tfvars", true},
		{"app/main.tf", ".", false},
		{"modules/m/main.tf", ".", true},
		{"app/main.tf", "", false},
	} {
		if all.Touches(c.file, c.place) != c.touches {
			t.Errorf("%s touches %q: got %v", c.file, c.place, !c.touches)
		}
	}
}
