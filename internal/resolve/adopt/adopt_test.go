package adopt_test

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"driftbot/internal/chatops/job"
	"driftbot/internal/drift"
	"driftbot/internal/drift/patch"
	"driftbot/internal/forge"
	. "driftbot/internal/lab/forgelab"
	"driftbot/internal/resolve/adopt"
)

var (
	scannedCommit = strings.Repeat("a", 40)
	latestCommit  = strings.Repeat("b", 40)
)

// movedOn is a branch that has had one commit since the scan, which changed moved.tf.
type movedOn struct{ forge.Repository }

func (movedOn) History(context.Context, string, string, int) ([]forge.Commit, error) {
	return []forge.Commit{{SHA: latestCommit}}, nil
}

func (movedOn) File(_ context.Context, commit, path string) (forge.File, error) {
	if commit == latestCommit && path == "moved.tf" {
		return forge.File{Path: path, Content: []byte("size = 3\n")}, nil
	}
	return forge.File{Path: path, Content: []byte("size = 2\n")}, nil
}

func TestAPatchThatCannotBeTrustedIsRefusedBeforeAnyWrite(t *testing.T) {
	editing := func(paths ...string) (files []patch.File) {
		for _, path := range paths {
			files = append(files, patch.File{Path: path, Edits: []patch.Edit{{Start: 7, End: 8, Text: "5"}}})
		}
		return files
	}
	site := job.Site{Reader: movedOn{}, Branch: "main"} // with no Writer
	site.CheckPatch = func(_ context.Context, _ string, adoption drift.Adoption) error {
		if adoption.Files[0].Path == "run.sh" {
			return errors.New("run.sh is not this target's code")
		}
		return nil
	}
	for want, adoption := range map[string]drift.Adoption{
		"is for another target":        {Target: "db", Commit: scannedCommit, Files: editing("main.tf")},
		"is of no commit":              {Target: "net", Commit: "main", Files: editing("main.tf")},
		"edits nothing":                {Target: "net", Commit: scannedCommit},
		"is not this target's code":    {Target: "net", Commit: scannedCommit, Files: editing("run.sh")},
		"has main.tf twice":            {Target: "net", Commit: scannedCommit, Files: editing("main.tf", "main.tf")},
		"main is not what was scanned": {Target: "net", Commit: scannedCommit, Files: editing("main.tf", "moved.tf")},
	} {
		t.Run(want, func(t *testing.T) {
			adoption.Adopted = []string{"aws_instance.web"}
			var order job.Order
			order.Record.Key = "net"
			order.Output = string(Try(json.Marshal(adoption)).Must(t))
			Says(t, Try(adopt.Offer(t.Context(), site, order)).Err(), want)
		})
	}
}
