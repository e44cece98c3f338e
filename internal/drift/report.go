// Package drift is the vocabulary that every other package shares: what a scan
// found, in the shape of the JSON report.
//
// Nothing in these types is secret. An engine drops secrets before it builds a
// Report, so whatever reads one has nothing to leak. The package does no I/O
// and reads no clock.
//
// The JSON names are a stored format (docs/reference/formats.md): add fields, never
// rename or remove one.
package drift

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"time"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/text/prose"
)

// Engine names the tool that scans a target. Each engine's own package defines its names.
type Engine string

// Status is the outcome of one target's scan.
type Status string

// The outcomes. Only Clean can close an issue.
const (
	Clean   Status = "clean"
	Drifted Status = "drifted"
	Partial Status = "partial" // a host or a part could not be scanned
	Failed  Status = "failed"
)

// Statuses lists every status.
var Statuses = []Status{Clean, Drifted, Partial, Failed}

// Complete reports whether the scan saw the whole target.
func (s Status) Complete() bool { return s == Clean || s == Drifted }

// Report is what one scan of one target found.
type Report struct {
	Target string `json:"target"`
	Engine Engine `json:"engine"`
	Commit string `json:"commit,omitempty"`
	Status Status `json:"status"`
	Error  string `json:"error"`
	// ErrorVaries lists the parts of Error that a tool words differently from run to run for one cause.
	ErrorVaries []string `json:"error_varies,omitempty"`
	// ErrorCause, if set, is the part of Error that tells one failure from another: a line for each cause, in any order.
	ErrorCause string `json:"error_cause,omitempty"`
	// Hosts are those that were looked at, for an engine that has hosts. A finding on any other is unchecked, and not gone.
	Hosts []string `json:"hosts,omitempty"`

	Items      []Item       `json:"items,omitempty"`
	Observed   []Item       `json:"observed,omitempty"` // changed outside, and the tool will not act on it
	NotChecked []Gap        `json:"not_checked,omitempty"`
	Ignored    []Ignored    `json:"ignored,omitempty"`
	Warnings   []prose.Text `json:"warnings,omitempty"`

	// Fates says which outside changes of its issue are still live, if the scan was told of them.
	Fates []Fate `json:"fates,omitempty"`
	// Counts is set for an account.
	Counts []Count `json:"counts,omitempty"`

	// Restarts lists the services and handlers that applying would restart, and Refreshes says why.
	Restarts  []string  `json:"restarts,omitempty"`
	Refreshes []Refresh `json:"refreshes,omitempty"`
	// Catalog sums the figures in Nodes.
	Catalog *Catalog `json:"catalog,omitempty"`
	Nodes   []Nodes  `json:"nodes,omitempty"`
	Health  []Health `json:"health,omitempty"`
	// Workloads are those whose status the scan read. An issue waits only for the ones that drifted.
	Workloads []Workload `json:"workloads,omitempty"`
	// Skipped means that the run's deadline came first. The status is then Partial.
	Skipped bool `json:"skipped,omitempty"`
	// SearchAssumed means that the scan is taken to have looked for objects in no code, though no gap says where.
	SearchAssumed bool `json:"-"`
	// Alongside has what an apply's plan does, wholly or in part, because of its folder. Items leaves that part out.
	Alongside []Item `json:"-"`

	Context
}

// Context is what a report says about the scan rather than about the drift. A
// change to it alone is no finding.
type Context struct {
	Path        string    `json:"path,omitempty"` // relative to the repository's root
	Workspace   string    `json:"workspace,omitempty"`
	Environment string    `json:"environment,omitempty"`
	Tool        string    `json:"tool,omitempty"` // name and version
	Backend     string    `json:"backend,omitempty"`
	Namespaces  []string  `json:"namespaces,omitempty"`
	Reproduce   []string  `json:"reproduce,omitempty"` // shell lines, already quoted
	ScannedAt   time.Time `json:"scanned_at,omitzero"`
	CommittedAt time.Time `json:"committed_at,omitzero"`
	// Folders are the target's own and its local modules'. Commits are the latest that touched them.
	Folders []string `json:"folders,omitempty"`
	Commits []Commit `json:"commits,omitempty"`
	// Reads are the other files and folders that its code names. They are looked for only if an apply has something to do.
	Reads []string `json:"reads,omitempty"`
	// Owners are the users that CODEOWNERS names for the target.
	Owners  []string `json:"owners,omitempty"`
	Seconds float64  `json:"seconds,omitempty"`
	// ShowsAll means that only secrets are hidden.
	ShowsAll bool `json:"shows_all,omitempty"`
	// Key names the key of the findings' keyed hashes.
	Key string `json:"key,omitempty"`
	// ScannedTwice means that a hidden value was not the issue's, and a second scan has shown which ones hold still.
	ScannedTwice bool `json:"scanned_twice,omitempty"`
	// FollowsFolder means that the plan differed between two folders, so an apply has to find out what in it does.
	FollowsFolder bool `json:"follows_folder,omitempty"`
	// OwnVariables are the variable files in its folder that Git ignores, and that the tool loads by itself.
	OwnVariables []string `json:"own_variables,omitempty"`
	// Modules sums up the content of the code that was downloaded.
	Modules string `json:"modules,omitempty"`
	// State is the version that was planned, if that is known. Only the run that made the report has it.
	State StateVersion `json:"-"`
	// Judgement is that of the driftbot which made the report.
	Judgement int `json:"judgement,omitempty"`
}

// Judgement is the version of the rules and of what is displayed. It rises whenever those differ for the same drift.
// An issue can then tell what an upgrade has changed from what the world has.
const Judgement = 3

// Commit is a commit that touched a target.
type Commit struct {
	SHA     string    `json:"sha"`
	Subject string    `json:"subject"`
	At      time.Time `json:"at"`
}

// Health is the result of a probe that must pass before the issue closes.
type Health struct {
	Name   string `json:"name"`
	Passed bool   `json:"passed"`
	// OfWorkload means that Name is a workload that drifted, and no probe.
	OfWorkload bool       `json:"of_workload,omitempty"`
	Detail     prose.Text `json:"detail,omitempty"` // why it failed
}

// Workload is the status of something that runs pods, or of all those in a release.
type Workload struct {
	Name string `json:"name"`
	// Unready says why it is not ready, and is empty when it is.
	Unready prose.Text `json:"unready,omitempty"`
}

// Watching returns the report with a health check for each of these workloads whose status it has.
func (r Report) Watching(names []string) Report {
	r.Health = slices.Clone(r.Health)
	for _, w := range r.Workloads {
		if slices.Contains(names, w.Name) {
			r.Health = append(r.Health, Health{Name: w.Name, Passed: w.Unready == "", Detail: w.Unready, OfWorkload: true})
		}
	}
	return r
}

// Healthy reports whether every health probe passed.
func (r Report) Healthy() bool { return len(r.FailingHealth()) == 0 }

// FailingHealth lists the health probes that did not pass.
func (r Report) FailingHealth() []Health {
	return pie.FilterNot(r.Health, func(h Health) bool { return h.Passed })
}

// Ignored is a finding that the configuration hides, in whole or in part.
type Ignored struct {
	Address    string   `json:"address"`
	Attributes []string `json:"attributes,omitempty"` // set when the rest of the item is still reported
	Hosts      []string `json:"hosts,omitempty"`      // the ignore's own, if it names any
	Reason     string   `json:"reason,omitempty"`
	Until      string   `json:"until,omitempty"`
	// Action is what applying still does to it, unless it is only observed. Risk is set when the whole item is hidden.
	Action Action `json:"action,omitempty"`
	Risk   Risk   `json:"risk,omitempty"`
	// Cause is that of what is hidden.
	Cause Cause `json:"cause,omitempty"`
	// Attribution is set when it is hidden for the callers that a cloud's log names.
	Attribution *Attribution `json:"attribution,omitempty"`
}

// AppliedThoughIgnored lists what the configuration hides as a whole, and applying still acts on.
func (r Report) AppliedThoughIgnored() []Item {
	var items []Item
	for _, entry := range r.Ignored {
		item := Item{Address: entry.Address, Action: entry.Action, Risk: entry.Risk}
		if item.Risk != "" && item.Action != "" && item.IsApplied() {
			items = append(items, item)
		}
	}
	return items
}

// Settle puts the lists in their fixed order and, unless the scan was
// incomplete, derives the status from the items.
func (r *Report) Settle() {
	SortItems(r.Items)
	SortItems(r.Observed)
	slices.Sort(r.Namespaces)
	r.NotChecked = mergeGaps(r.NotChecked)
	slices.SortStableFunc(r.Ignored, func(a, b Ignored) int {
		return cmp.Or(cmp.Compare(a.Address, b.Address), slices.Compare(a.Attributes, b.Attributes), cmp.Compare(a.Reason, b.Reason),
			slices.Compare(a.Hosts, b.Hosts), cmp.Compare(a.Action, b.Action), b.Risk.Rank()-a.Risk.Rank())
	})
	r.Ignored = slices.CompactFunc(r.Ignored, func(a, b Ignored) bool { // once, on however many hosts
		b.Risk = a.Risk
		return reflect.DeepEqual(a, b)
	})
	switch {
	case r.Status == Failed || r.Status == Partial:
	case r.HasFindings():
		r.Status = Drifted
	default:
		r.Status = Clean
	}
}

// Findings lists what an issue is about: the items, and the observed changes that a rule has raised.
func (r Report) Findings() []Item {
	findings := slices.Concat(r.Items, pie.Filter(r.Observed, opensIssue))
	SortItems(findings)
	return findings
}

// OnlyObserved lists the observed changes that are not findings.
func (r Report) OnlyObserved() []Item { return pie.FilterNot(r.Observed, opensIssue) }

func opensIssue(item Item) bool { return item.OpensIssue }

// HasFindings reports whether Findings would list anything.
func (r Report) HasFindings() bool {
	return len(r.Items) > 0 || slices.ContainsFunc(r.Observed, opensIssue)
}

// Fail marks the scan as failed. The message must already be scrubbed.
func (r *Report) Fail(message string) {
	r.Status = Failed
	r.Error = message
}

var wholeCommit = regexp.MustCompile(`^[0-9a-f]{40}([0-9a-f]{24})?$`)

// IsCommit reports whether the text is a whole SHA-1 or SHA-256. A report may hold any text, and a commit goes into addresses.
func IsCommit(text string) bool { return wholeCommit.MatchString(text) }
