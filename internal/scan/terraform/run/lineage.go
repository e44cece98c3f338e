package run

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"driftbot/internal/scan/engine"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/program"
	"driftbot/internal/system/git"
	"driftbot/internal/system/paths"
	"driftbot/internal/system/textfile"
)

// This file finds a stack's own key for the fingerprints of hidden values. A state's lineage is
// random, and whoever can read it can read those values anyway.

const lineagePattern = `"lineage": ?"([0-9a-f-]{36})"`

var (
	lineageField    = regexp.MustCompile(lineagePattern)
	encryptionBlock = regexp.MustCompile(`(?m)^\s*"?encryption"?\s*[:=]?\s*\{|TF_ENCRYPTION`)
)

// lineage returns that of the state, or "" when there is none, or when it may be known to someone who cannot read the state.
func (p *Planning) lineage(ctx context.Context) string {
	lineage := lineageIn(partOfPlan(p.planFile, refreshedState, stateHead))
	if p.plannedVersion().Serial == 0 || p.mayBeEncrypted() {
		return ""
	}
	committed, err := p.scanner.committedLineages(ctx, p.Target) // after `prepare`, which may decrypt a committed state
	if err != nil || strings.Contains(committed, lineage) {
		return ""
	}
	return lineage
}

// backendSettings returns those that init has recorded and that say where the state lies. The others may be each caller's own.
func (p *Planning) backendSettings(more ...string) map[string]string {
	dir := p.workdir.dir
	if p.Target.Engine == program.Terragrunt {
		dir, _ = p.initialized()
	}
	return recordedBackend(p.tool.dataDir(dir), more...)
}

func recordedBackend(dataDir string, more ...string) map[string]string {
	var record struct {
		Backend struct{ Config map[string]json.RawMessage }
	}
	text, _ := os.ReadFile(filepath.Join(dataDir, "terraform.tfstate")) // with no backend there is none
	_ = json.Unmarshal(text, &record)
	settings := map[string]string{}
	const names = "path workspace_dir bucket key prefix workspace_key_prefix storage_account_name container_name secret_suffix schema_name"
	for _, name := range append(strings.Fields(names), more...) {
		var value string
		if json.Unmarshal(record.Backend.Config[name], &value) == nil && value != "" {
			settings[name] = value
		}
	}
	return settings
}

// statePlace tells a state from a copy of it, which has the same lineage. It is the same in every clone.
func (p *Planning) statePlace() string {
	settings := p.backendSettings("address")
	address, err := url.Parse(cmp.Or(settings["address"], p.tool.env["TF_HTTP_ADDRESS"]))
	delete(settings, "address")
	if err == nil && p.Whole.Root().Backend == "http" {
		settings["address"] = path.Clean(address.Path) // a caller may reach the server by another name
	}
	return strings.NewReplacer(p.workdir.top, "", paths.Resolved(p.Target.Root), "").Replace(fmt.Sprint(settings))
}

func lineageIn(state []byte) string {
	if field := lineageField.FindSubmatch(state); field != nil {
		return string(field[1])
	}
	return ""
}

// mayBeEncrypted matters because an encrypted state shows its lineage in clear.
func (p *Planning) mayBeEncrypted() bool {
	files := p.Evaluation.UnitFiles()
	if len(p.Target.Config.Command) > 0 {
		script, _ := textfile.Read(p.tool.command[0], textfile.MaxSettings) // a larger one is no script
		files = append(files, code.File{Text: script})
	}
	isInEnvironment := p.tool.env["TF_ENCRYPTION"] != "" || strings.Contains(strings.Join(p.Target.Config.Command, " "), "TF_ENCRYPTION")
	return isInEnvironment || anyMatches(files, encryptionBlock) || p.Whole.Root().EncryptsState()
}

// committedLineages searches the repository once.
func (e *Scanner) committedLineages(ctx context.Context, target engine.Target) (string, error) {
	checkout, isRepository := git.Around(target.Root, target.Env)
	if !isRepository {
		return "", nil
	}
	return e.programs.Remembered("lineages in "+target.Root, func() (string, error) {
		found, err := checkout.Matches(ctx, lineagePattern)
		return found + "\n", err // an empty answer would be asked for again
	})
}
