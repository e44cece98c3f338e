package drift

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
)

// DocumentVersion is the version of the JSON report that this build writes.
const DocumentVersion = 1

// Document is the JSON report: one repository's scan.
type Document struct {
	Version int      `json:"version"`
	Reports []Report `json:"reports"`
	// Warnings (Prose) concern the repository's configuration rather than one target.
	Warnings []string `json:"warnings,omitempty"`
	// Scope is absent when the reports come from saved output, which says nothing of other targets.
	Scope *Scope `json:"scope,omitempty"`
	// Policy is the repository's configuration, carried to a sync that has no checkout.
	Policy *Policy `json:"policy,omitempty"`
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
}

// Drifted reports whether any target has findings.
func (d Document) Drifted() bool {
	return slices.ContainsFunc(d.Reports, Report.HasFindings)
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
			return nil, fmt.Errorf("it is a version %d report, and this driftbot reads up to version %d; upgrade driftbot", d.Version, DocumentVersion)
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
		item.Cause, item.Risk = cmp.Or(item.Cause, Unknown), cmp.Or(item.Risk, Low)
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
