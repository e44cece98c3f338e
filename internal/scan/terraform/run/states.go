package run

import (
	"archive/zip"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/hashicorp/terraform-exec/tfexec"

	"driftbot/internal/config"
	"driftbot/internal/drift"
	"driftbot/internal/system/paths"
	"driftbot/internal/system/textfile"
)

// This file reads states, and tells their versions apart.

// stateHead is enough of a state for its version, which stands before the resources.
const stateHead = 4096

var serialField = regexp.MustCompile(`"serial": ?([1-9]\d{0,8})`)

func versionOf(state []byte) drift.StateVersion {
	head := state[:min(len(state), stateHead)]
	lineage, serial := lineageIn(head), serialField.FindSubmatch(head)
	if lineage == "" || serial == nil {
		return drift.StateVersion{}
	}
	number, _ := strconv.Atoi(string(serial[1])) // it is a few digits
	return drift.StateVersion{Lineage: drift.Hash("lineage", lineage), Serial: number}
}

// versionAt goes by the content, since a backend's `path` can be any name.
func versionAt(path string) drift.StateVersion {
	if !isRegular(paths.Resolved(path)) {
		return drift.StateVersion{}
	}
	file, err := os.Open(path)
	if err != nil {
		return drift.StateVersion{}
	}
	defer file.Close() //nolint:errcheck // it is only read

	head, _ := io.ReadAll(io.LimitReader(file, stateHead)) // what cannot be read has no version
	return versionOf(head)
}

// The states in a saved plan. Only the one that is refreshed has a version.
const (
	refreshedState = "tfstate"
	storedState    = "tfstate-prev"
)

// partOfPlan returns the start of a file in a saved plan, or nil for an encrypted plan, which is no archive.
func partOfPlan(planFile, name string, limit int64) []byte {
	archive, err := zip.OpenReader(planFile)
	if err != nil {
		return nil
	}
	defer archive.Close() //nolint:errcheck // it is only read
	part, err := archive.Open(name)
	if err != nil {
		return nil
	}
	text, _ := io.ReadAll(io.LimitReader(part, limit)) // what cannot be read has no version
	return text
}

// A snapshot is a state as it was read at one time.
type snapshot struct {
	drift.StateVersion
	text []byte
}

func snapshotOf(text []byte) snapshot { return snapshot{versionOf(text), text} }

// resources sums up what the state manages, however that is laid out. It is "" for a state that is encrypted.
func (s snapshot) resources() string {
	var state struct {
		Resources []struct {
			Module, Mode, Type, Name string
			Instances                []struct {
				IndexKey        any `json:"index_key"`
				Status, Deposed string
				Attributes      any
			}
		}
	}
	if json.Unmarshal(s.text, &state) != nil || state.Resources == nil {
		return ""
	}
	var managed []string
	for _, resource := range state.Resources {
		if resource.Mode == "managed" {
			text, _ := json.Marshal(resource) // it came from JSON
			managed = append(managed, string(text))
		}
	}
	return drift.Hash(drift.SortedSet(managed)...)
}

// plannedVersion is that of the state which the plan was made from, unless the plan is encrypted.
func (p *Planning) plannedVersion() drift.StateVersion {
	return versionOf(partOfPlan(p.planFile, refreshedState, stateHead))
}

// plannedState returns the state that the plan was made from. The tool is asked if there is no plan that can be read.
func (p *Planning) plannedState(ctx context.Context) (snapshot, error) {
	if text := partOfPlan(p.planFile, storedState, textfile.MaxOutput); text != nil {
		return snapshot{p.plannedVersion(), text}, nil
	}
	return p.pullState(ctx)
}

func (p *Planning) pullState(ctx context.Context) (snapshot, error) {
	printed, err := p.tool.run(ctx, textfile.MaxOutput, func(ctx context.Context, tf *tfexec.Terraform) error {
		_, err := tf.StatePull(ctx)
		return err
	})
	if err != nil {
		return snapshot{}, p.failure("state pull", err, nil)
	}
	return snapshotOf(printed.Stdout), nil
}

// stateInCheckout returns the path from the root of a local state that lies there, or "". A link may lead out of the checkout.
func (p *Planning) stateInCheckout() string {
	file := p.stateFile()
	if file == "" {
		return ""
	}
	existing := file // a first state, and its folder, are still to come
	for !paths.Exists(existing) && existing != filepath.Dir(existing) {
		existing = filepath.Dir(existing)
	}
	return paths.Relative(filepath.Join(paths.Resolved(existing), paths.Relative(file, existing)), paths.Resolved(p.original.Root))
}

// placeOfState identifies a state that has no lineage yet, alike in every clone. It is "" when the settings do not say where that is.
func (p *Planning) placeOfState() string {
	if file := p.stateFile(); file != "" {
		return drift.Hash("local", cmp.Or(p.stateInCheckout(), file))
	}
	settings := p.backendSettings("address", "conn_str", "namespace")
	for _, name := range []string{"address", "conn_str"} {
		// The hash is published, so no password may go into it.
		address, err := url.Parse(settings[name])
		delete(settings, name)
		if err == nil && address.Host != "" {
			settings[name] = address.Host + address.Path
		}
	}
	if len(settings) == 0 {
		return ""
	}
	return drift.Hash(p.Whole.Root().Backend, fmt.Sprint(settings), cmp.Or(p.site.workspace, p.Workspace, config.DefaultWorkspace))
}
