// Package config reads driftbot's two YAML files: the scanned repository's
// .driftbot.yaml and the operator's file.
//
// Both are optional and strict. What loads is valid, and every error gives the
// file, the line and the fix. The keys are a stored format: add, never rename.
// Each field's jsonschema tag is its documentation.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"

	"driftbot/internal/drift"
	"driftbot/internal/drift/redact"
	"driftbot/internal/system/textfile"
)

// Version is the newest version of the two files that this build reads.
const Version = 1

// FileNames are the names that a repository's file may have.
var FileNames = []string{".driftbot.yaml", ".driftbot.yml"}

// Repository is a repository's own file.
type Repository struct {
	Version        int            `json:"version,omitempty" jsonschema:"The format's version: 1."`
	Discover       Discover       `json:"discover,omitzero" jsonschema:"How OpenTofu, Terraform and Terragrunt stacks are found."`
	Values         redact.Mode    `json:"values,omitempty" jsonschema:"Which values are shown. Default: safe."`
	SafeAttributes []string       `json:"safe_attributes,omitempty" jsonschema:"More attribute names or paths whose values are shown under safe."`
	Defaults       TargetDefaults `json:"defaults,omitzero" jsonschema:"Settings for every target that does not have its own. It takes a target's keys, but for name and path."`
	Targets        []Target       `json:"targets,omitempty" jsonschema:"Targets that add to, or refine, those discovered."`
	PullRequests   PullRequests   `json:"pull_requests,omitzero" jsonschema:"What a pull request is told of the drift that its apply would undo."`
	Inventory      Inventory      `json:"inventory,omitzero" jsonschema:"How the stacks' AWS accounts are searched for resources that are in no code."`
	Ignore         []Ignore       `json:"ignore,omitempty" jsonschema:"Drift that is accepted."`
	Rules          []Rule         `json:"rules,omitempty" jsonschema:"The repository's own safety rules."`
	Issues         Issues         `json:"issues,omitzero" jsonschema:"How issues are filed."`
	Chatops        Chatops        `json:"chatops,omitzero" jsonschema:"Who may give comment commands, besides people with write access."`
	Apply          *Apply         `json:"apply,omitempty" jsonschema:"What /driftbot apply starts, and for whom. Without it, that command is off."`
}

// Apply turns on /driftbot apply.
type Apply struct {
	Workflow string   `json:"workflow" jsonschema:"The name of the workflow's file, such as drift-apply.yml."`
	Users    []string `json:"users,omitempty" jsonschema:"The only logins that may give it, with the teams' members. Default: people with write access."`
	Teams    []string `json:"teams,omitempty" jsonschema:"Teams that may give it, as ORGANIZATION/TEAM."`
}

// Discover steers discovery.
type Discover struct {
	Enabled *bool    `json:"enabled,omitempty" jsonschema:"Set to false to scan only the listed targets."`
	Exclude []string `json:"exclude,omitempty" jsonschema:"Globs of folders to leave out."`
}

// Issues says how issues are filed.
type Issues struct {
	Labels              []string `json:"labels,omitempty" jsonschema:"Labels for every drift issue. Default: drift."`
	Assignees           []string `json:"assignees,omitempty" jsonschema:"Who is assigned to a new issue. Default: the users that CODEOWNERS names for the target."`
	Dashboard           *bool    `json:"dashboard,omitempty" jsonschema:"Set to false for no dashboard issue."`
	WaitForPullRequests bool     `json:"wait_for_pull_requests,omitempty" jsonschema:"Open no new issue while an open pull request touches the target, unless an outside change makes the risk high or would fail its status."`
	Grace               Duration `json:"grace,omitempty" jsonschema:"Open no new issue for unapplied code until its last commit is this old."`
	Remind              Duration `json:"remind,omitempty" jsonschema:"Remind of high or critical drift whose issue nobody has touched for this long. Default: never."`
}

// PullRequests says how those are warned.
type PullRequests struct {
	Comment *bool `json:"comment,omitempty" jsonschema:"Set to false for no comment."`
	Status  bool  `json:"status,omitempty" jsonschema:"Also set the commit status driftbot/drift, which branch protection can require."`
}

// Chatops names who may give commands.
type Chatops struct {
	Users []string `json:"users,omitempty" jsonschema:"Login names."`
	Teams []string `json:"teams,omitempty" jsonschema:"Teams, as ORGANIZATION/TEAM."`
}

// Rule is a repository's own safety rule.
type Rule struct {
	Name       string         `json:"name" jsonschema:"The rule's name in reports."`
	Address    []string       `json:"address,omitempty" jsonschema:"Addresses, in which * stands for anything. Default: all."`
	Target     []string       `json:"target,omitempty" jsonschema:"Globs of target names. Default: all."`
	Attributes []string       `json:"attributes,omitempty" jsonschema:"Fire only when one of these attribute paths changes."`
	From       Value          `json:"from,omitzero" jsonschema:"The safe value, with * for anything, or null for none. Default: any."`
	To         Value          `json:"to,omitzero" jsonschema:"The harmful value, whether planned or live. Default: any but from."`
	Actions    []drift.Action `json:"actions,omitempty" jsonschema:"Actions. Default: all."`
	Observed   bool           `json:"observed,omitempty" jsonschema:"Also fire on observed changes, and open an issue for them."`
	Risk       drift.Risk     `json:"risk,omitempty" jsonschema:"The least risk of a matching item. Default: medium."`
	Note       string         `json:"note,omitempty" jsonschema:"One sentence that names the consequence."`
	Checklist  string         `json:"checklist,omitempty" jsonschema:"A line for the acceptance criteria."`
}

// FindRepository returns the path of the repository file in dir, or "" when there is none.
func FindRepository(dir string) (string, error) {
	var found string
	for _, name := range FileNames {
		path := filepath.Join(dir, name)
		switch _, err := os.Lstat(path); {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return "", err
		case found != "":
			return "", fmt.Errorf("%s has both %s and %s; keep one", dir, FileNames[0], FileNames[1])
		default:
			found = path
		}
	}
	return found, nil
}

// LoadRepository reads a repository's file. Errors call it by its name alone, since they can reach an issue.
func LoadRepository(path string, engines []Engine) (Repository, error) {
	data, err := textfile.Read(path, textfile.MaxSettings)
	if err != nil {
		return Repository{}, err
	}
	return ParseRepository(filepath.Base(path), data, engines)
}

// ParseRepository reads the text of a repository's file.
func ParseRepository(file string, data []byte, engines []Engine) (Repository, error) {
	var r Repository
	err := decode(file, data, &r, engines)
	return r, newerVersion(file, r.Version, err)
}

// newerVersion replaces complaints about unknown keys with their cause.
func newerVersion(file string, version int, err error) error {
	if version > Version {
		return fmt.Errorf("%s:1: version %d is newer than this driftbot reads (%d); upgrade driftbot", file, version, Version)
	}
	return err
}

// Policy is the part of the file that syncing needs.
func (r Repository) Policy() *drift.Policy {
	policy := &drift.Policy{
		Labels: r.Issues.Labels, Assignees: r.Issues.Assignees, Users: r.Chatops.Users, Teams: r.Chatops.Teams,
		WaitForPullRequests: r.Issues.WaitForPullRequests, GraceSeconds: int(time.Duration(r.Issues.Grace).Seconds()),
		NoDashboard:    r.Issues.Dashboard != nil && !*r.Issues.Dashboard,
		RemindSeconds:  int(math.Ceil(time.Duration(r.Issues.Remind).Seconds())),
		NoPullComments: r.PullRequests.Comment != nil && !*r.PullRequests.Comment, PullStatus: r.PullRequests.Status,
	}
	if r.Apply != nil {
		policy.OffersApply = true
		policy.Apply = drift.ApplyPolicy(*r.Apply)
	}
	return policy
}

func (i *Issues) validate(int, *problems) {
	i.Labels = splitNames(i.Labels, "")
	i.Assignees = splitNames(i.Assignees, "@")
}

func (c *Chatops) validate(line int, found *problems) {
	c.Users = splitNames(c.Users, "@")
	c.Teams = splitNames(c.Teams, "@")
	for _, team := range c.Teams {
		if organization, name, _ := strings.Cut(team, "/"); organization == "" || name == "" {
			found.add(line, "the team %q needs its organization, as in acme/%s", team, strings.Trim(team, "/"))
		}
	}
}

var workflowFile = regexp.MustCompile(`^\w[\w.-]*\.ya?ml$`)

func (a *Apply) validate(line int, found *problems) {
	people := Chatops{Users: a.Users, Teams: a.Teams}
	people.validate(line, found)
	a.Users, a.Teams = people.Users, people.Teams
	a.Workflow = path.Base(strings.TrimSpace(a.Workflow)) // people paste its whole path
	if !workflowFile.MatchString(a.Workflow) {
		found.add(line, "`apply` needs the name of a workflow's file, as in `workflow: drift-apply.yml`")
	}
}

// splitNames reads "@alice, @bob" as the two names that it means.
func splitNames(entries []string, prefix string) []string {
	var names []string
	for name := range strings.SplitSeq(strings.Join(entries, ","), ",") {
		name = strings.TrimPrefix(strings.TrimSpace(name), prefix)
		if name != "" {
			names = append(names, name)
		}
	}
	return names
}

func (r *Repository) validate(_ int, found *problems) {
	lines := map[string]int{}
	for _, target := range r.Targets {
		for _, workspace := range target.WorkspaceList() {
			name := target.NameIn("", workspace) + target.VarFileGlob()
			if first, taken := lines[name]; taken {
				found.add(target.Line, "the target on line %d is also called %q; give one of them a `name`", first, name)
			}
			lines[name] = target.Line
		}
	}
}

func (d *Discover) validate(line int, found *problems) { checkGlobs(line, found, d.Exclude) }

func (r *Rule) validate(line int, found *problems) {
	checkGlobs(line, found, r.Target)
	if r.Name == "" {
		found.add(line, "a rule needs a `name`")
	}
	if r.From.Given && r.From == r.To && !strings.Contains(r.From.Text, "*") {
		found.add(line, "`from` and `to` are the same, so this rule would never fire; change or remove one")
	}
}

func checkGlobs(line int, found *problems, globs []string) {
	for _, glob := range globs {
		if !doublestar.ValidatePattern(glob) {
			found.add(line, "%q is not a valid glob; close its bracket or brace", glob)
		}
	}
}

// IsFile reports whether a path in a repository has one of FileNames. Such a file can change any target.
func IsFile(path string) bool { return slices.Contains(FileNames, filepath.Base(path)) }
