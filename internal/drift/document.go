package drift

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"time"

	"driftbot/internal/text/prose"
)

// DocumentVersion is the version of the JSON report that this build writes.
const DocumentVersion = 1

// ConfigurationTarget is what an issue about a repository's unreadable configuration names as its target.
const ConfigurationTarget = ".driftbot.yaml"

// Document is the JSON report: one repository's scan.
type Document struct {
	Version int      `json:"version"`
	Reports []Report `json:"reports"`
	// Forge and Repository say which of the operator's repositories this is about. They are set after a fetch.
	Forge      string `json:"forge,omitempty"`
	Repository string `json:"repository,omitempty"`
	// Origin says where the scanned code came from.
	Origin Origin `json:"origin,omitzero"`
	// Error says why the repository could not be scanned at all.
	Error string `json:"error,omitempty"`
	// Idle stands in for the documents of a fetch that found no command waiting.
	Idle bool `json:"idle,omitempty"`
	// Warnings concern the repository's configuration rather than one target.
	Warnings []prose.Text `json:"warnings,omitempty"`
	// Scope is absent when the reports come from saved output, which says nothing of other targets.
	Scope *Scope `json:"scope,omitempty"`
	// Policy is the repository's configuration, carried to a sync that has no checkout.
	Policy *Policy `json:"policy,omitempty"`
	// Jobs are those that the scan prepared.
	Jobs []Job `json:"jobs,omitempty"`
}

// Origin is where a scan's code came from. What is not known is empty.
type Origin struct {
	// Repository is the OWNER/NAME of a working copy's Git remote.
	Repository string `json:"repository,omitempty"`
	// Branch is the forge's branch that the code follows.
	Branch string `json:"branch,omitempty"`
	// FetchedAt is when driftbot cloned it.
	FetchedAt time.Time `json:"fetched_at,omitzero"`
	// Commit is the one that a working copy has checked out. FirstCommit is the oldest in its history, by which a forge knows it.
	Commit      string `json:"commit,omitempty"`
	FirstCommit string `json:"first_commit,omitempty"`
	// Uncommitted has, by target, some of the files that differ from Commit and may change its scan.
	Uncommitted map[string][]string `json:"uncommitted,omitempty"`
	// UncommittedLayout has some of those that may change which targets there are.
	UncommittedLayout []string `json:"uncommitted_layout,omitempty"`
}

// Policy is how a repository wants its issues handled.
type Policy struct {
	Labels    []string `json:"labels,omitempty"`
	Assignees []string `json:"assignees,omitempty"`
	// Users and Teams may give commands, besides those with write access.
	Users []string `json:"users,omitempty"`
	Teams []string `json:"teams,omitempty"`
	// A new issue waits while a pull request touches its target, or its code is younger than the grace period.
	WaitForPullRequests bool `json:"wait_for_pull_requests,omitempty"`
	GraceSeconds        int  `json:"grace_seconds,omitempty"`
	NoDashboard         bool `json:"no_dashboard,omitempty"`
	// RemindSeconds, if set, is how long serious drift may be left alone before a reminder.
	RemindSeconds  int  `json:"remind_seconds,omitempty"`
	NoPullComments bool `json:"no_pull_comments,omitempty"`
	PullStatus     bool `json:"pull_status,omitempty"`
	// OffersApply only has issues mention the command. Apply grants it, and so is in no report: it is read from the branch.
	OffersApply bool        `json:"offers_apply,omitempty"`
	Apply       ApplyPolicy `json:"-"`
}

// ApplyPolicy says which workflow applies, and who may start it. With no Workflow, nobody may.
type ApplyPolicy struct {
	Workflow     string
	Users, Teams []string
}

// Drifted reports whether any target has findings.
func (d Document) Drifted() bool {
	return slices.ContainsFunc(d.Reports, Report.HasFindings)
}

// Complete reports whether every target was scanned in full. What the search of an account lacks fails no run.
func (d Document) Complete() bool {
	return d.Error == "" && !slices.ContainsFunc(d.Reports, func(r Report) bool { return !r.Status.Complete() && !IsInventory(r.Target) })
}

// Risk is the highest among all findings, or none.
func (d Document) Risk() Risk {
	var risk Risk
	for _, report := range d.Reports {
		risk = MaxRisk(risk, HighestRisk(report.Items))
	}
	return risk
}

// CanJoin reports whether the two documents are about the same thing, and differ only in their reports.
func (d Document) CanJoin(other Document) bool {
	return d.Forge == other.Forge && d.Repository == other.Repository && d.Error+other.Error == "" && d.Idle == other.Idle &&
		reflect.DeepEqual(d.Origin, other.Origin) && reflect.DeepEqual(d.Scope, other.Scope) && reflect.DeepEqual(d.Policy, other.Policy)
}

// Narrow returns the part of the document that falls to a share.
func (d Document) Narrow(share Share) (Document, error) {
	if len(share.Filters) == 0 && share.Shard.Count < 2 {
		return d, nil
	}
	scope, err := cmp.Or(d.Scope, &Scope{}).Narrow(share.In(d.Repository))
	if err != nil {
		return d, err
	}
	d.Scope = &scope
	d.Reports = slices.DeleteFunc(slices.Clone(d.Reports), func(r Report) bool { return !scope.Owns(r.Target, r.Path) })
	return d, nil
}

// ParseDocuments reads one or more JSON reports in a row. It refuses whatever
// could be mistaken for a clean scan.
func ParseDocuments(data []byte) ([]Document, error) {
	const fix = "make one with `driftbot scan --format json` or `driftbot report --format json`"
	var documents []Document
	for decoder := json.NewDecoder(bytes.NewReader(data)); ; {
		var d Document
		err := decoder.Decode(&d)
		switch {
		case errors.Is(err, io.EOF) && len(documents) > 0:
			return documents, nil
		case errors.Is(err, io.EOF):
			return nil, errors.New("it is empty; " + fix)
		case d.Version > DocumentVersion && d.Reports != nil:
			return nil, fmt.Errorf("it is a version %d report, and this driftbot reads up to version %d; upgrade driftbot",
				d.Version, DocumentVersion)
		case err != nil:
			return nil, fmt.Errorf("it is not a whole driftbot report (%w); %s", err, fix)
		case d.Version < 1 || d.Reports == nil:
			return nil, errors.New(`it is not a driftbot report (no "version" and "reports"); ` + fix)
		}
		for i := range d.Reports {
			if err := d.Reports[i].accept(); err != nil {
				return nil, fmt.Errorf("report %d (%q) %w", i+1, d.Reports[i].Target, err)
			}
		}
		documents = append(documents, d)
	}
}

// accept checks a report that was read from a file, and fills in what may be left out.
func (r *Report) accept() error {
	switch {
	case r.Target == "":
		return errors.New(`has no "target"`)
	case !slices.Contains(Statuses, r.Status):
		return fmt.Errorf("has the status %q; use one of %v", r.Status, Statuses)
	case r.Status == Drifted && !r.HasFindings():
		return errors.New(`is "drifted" but has no items`)
	case r.Status == Clean && (r.HasFindings() || r.Error != ""):
		return errors.New(`is "clean" but has items or an error`)
	}
	for i := range r.Items {
		item := &r.Items[i]
		item.Cause = cmp.Or(item.Cause, Unknown)
		item.Risk = cmp.Or(item.Risk, Low)
		slices.Sort(item.Hosts)
		switch {
		case item.Address == "":
			return fmt.Errorf(`has no "address" in item %d`, i+1)
		case !slices.Contains(Actions, item.Action):
			return fmt.Errorf("has the action %q in item %d; use one of %v", item.Action, i+1, Actions)
		case item.Risk.Rank() == 0:
			return fmt.Errorf("has the risk %q in item %d; use one of %v", item.Risk, i+1, Risks)
		}
		for n := range item.Notes {
			item.Notes[n].Risk = cmp.Or(item.Notes[n].Risk, item.Risk)
		}
	}
	r.Settle()
	return nil
}

// Job is work that a comment command asks for beyond its issue. It goes from fetch through scan to sync.
type Job struct {
	// Key names the comment and the command in it, so the job is the same one in every run.
	Key     string `json:"key"`
	Command string `json:"command"`
	Issue   int    `json:"issue"`
	// Targets are scanned for it, and Addresses are the command's own, with an address for each name that the issue shows.
	Targets   []string `json:"targets,omitempty"`
	Addresses []string `json:"addresses,omitempty"`
	// All means that every target is scanned for it.
	All bool `json:"all,omitempty"`
	// The scan sets one of these, if the command has a step there.
	Output string `json:"output,omitempty"`
	Error  string `json:"error,omitempty"`
}
