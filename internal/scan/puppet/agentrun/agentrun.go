// Package agentrun reads the report of one Puppet run, as the agent saves it or as PuppetDB returns it.
//
// A noop run exits 0 and calls itself unchanged whatever is pending, so only
// the events count. Values here are raw. The package does no I/O and reads no clock.
package agentrun

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"driftbot/internal/drift/diff"
	"driftbot/internal/scan/puppet/catalog"
	"driftbot/internal/scan/puppet/rubydata"
	"driftbot/internal/text/lazy"
)

// ErrNotReport means that the text is something else.
var ErrNotReport = errors.New("it is not a Puppet report; run `puppet agent --test --noop` and take the file that `puppet config print lastrunreport` names")

// Run is one run on one node.
type Run struct {
	Node, Version string
	// Code names the version of the code that made its catalog, or is "".
	Code string
	// At is zero when the report does not say.
	At        time.Time
	Resources []Resource
	// Refreshed lists the services and commands that would have been refreshed.
	Refreshed []string
	// Trouble says why the run as a whole saw less than the node's current catalog, or is "".
	Trouble string
	// ManagesNothing means that its catalog had only what Puppet adds to every one.
	ManagesNothing bool
}

// Resource is one that the run had something to say about.
type Resource struct {
	Type, Title, File string
	Line              int
	// Path is the file that the agent has logged a diff of, if any.
	Path string
	// Pending are the changes that a noop run held back.
	Pending []Event
	// Corrected are outside changes that the run has already put right.
	Corrected []Event
	// Failure is why it could not be checked or changed.
	Failure string
	Skipped bool
}

// Ref returns Type[title].
func (r Resource) Ref() string { return r.Type + "[" + r.Title + "]" }

// Event is one property that is not as it should be.
type Event struct {
	Property string
	// Name, such as file_created, says what would happen even when the values are redacted.
	Name          string
	Before, After any
	// Hunks is the unified diff of a file's content, when the agent logged one.
	Hunks                string
	Redacted, Corrective bool
}

// report holds the fields of both shapes. The agent's has resource_statuses, and PuppetDB's resource_events.
type report struct {
	Host, Certname, Time, Status string
	EndTime                      string `json:"end_time"`
	Version                      any    `json:"puppet_version"`
	CodeID                       any    `json:"code_id"`
	Configuration                any    `json:"configuration_version"`
	Completed                    *bool  `json:"transaction_completed"`
	Pending                      bool   `json:"noop_pending"`
	Metrics                      any
	Cached                       string                      `json:"cached_catalog_status"`
	Statuses                     map[string]status           `json:"resource_statuses"`
	Events                       *rubydata.List[storedEvent] `json:"resource_events"`
	Logs                         rubydata.List[logEntry]
}

type logEntry struct {
	Level, Source string
	Message       any
}

// A declaration is a resource's type, and where it is written.
type declaration struct {
	Type string `json:"resource_type"`
	File string
	Line any
}

type status struct {
	declaration
	Title           any
	Failed, Skipped bool
	Events          []event
}

type event struct {
	Property, Status, Name string
	Message                any
	Previous               any  `json:"previous_value"`
	Desired                any  `json:"desired_value"`
	Redacted               bool `json:"redacted"`
	Corrective             bool `json:"corrective_change"`
}

type storedEvent struct {
	declaration
	event
	Title string `json:"resource_title"`
	Old   any    `json:"old_value"`
	New   any    `json:"new_value"`
}

// Parse reads the runs in a file: one, or as many as a query returned.
func Parse(data []byte) ([]Run, error) {
	all, err := rubydata.Decode[report](data)
	if errors.Is(err, rubydata.ErrWrongShape) {
		return nil, ErrNotReport
	}
	if err != nil {
		return nil, err
	}
	var runs []Run
	for _, r := range all {
		if r.Host+r.Certname == "" || r.Statuses == nil && r.Events == nil {
			return nil, ErrNotReport
		}
		runs = append(runs, r.run())
	}
	return runs, nil
}

func (r report) run() Run {
	run := Run{Node: cmp.Or(r.Host, r.Certname), Version: diff.Text(r.Version), At: parseTime(cmp.Or(r.Time, r.EndTime))}
	logs := readLogs(r.Logs)
	statuses := r.statuses()
	for _, ref := range slices.Sorted(maps.Keys(statuses)) {
		if resource := statuses[ref].resource(logs); len(resource.Pending)+len(resource.Corrected) > 0 || resource.Failure != "" || resource.Skipped {
			run.Resources = append(run.Resources, resource)
		}
	}
	run.Code = r.code()
	run.Refreshed = logs.refreshed
	run.ManagesNothing = r.managesNothing()
	explained := slices.ContainsFunc(run.Resources, func(r Resource) bool { return r.Failure != "" })
	switch {
	case r.Status == "failed" && !explained:
		run.Trouble = "its last run failed: " + cmp.Or(logs.firstError, "the report does not say why")
	case r.Cached == "on_failure":
		run.Trouble = "its last run got no new catalog and used an old one: " + cmp.Or(logs.firstError, "the report does not say why")
	case r.Completed != nil && !*r.Completed, r.Status == "" && r.Events == nil:
		run.Trouble = "its last run did not finish"
	case r.Statuses != nil && len(r.Statuses) < r.total(), r.Pending && len(run.Resources)+len(run.Refreshed) == 0:
		run.Trouble = "its report is cut short, or leaves the events out"
	case r.Statuses != nil && len(r.Statuses) == 0:
		run.Trouble = "its last run checked no resource"
	}
	return run
}

var endsInCommit = lazy.Regexp(`\b[0-9a-f]{7,64}$`)

// code takes only a commit from configuration_version. By default that is the compile's time, and a script often adds the server's name.
func (r report) code() string {
	commit := endsInCommit().FindString(diff.Text(r.Configuration))
	if !strings.ContainsAny(commit, "abcdef") {
		commit = ""
	}
	return cmp.Or(diff.Text(r.CodeID), commit)
}

// builtIn is how many resources the agent adds to every catalog: six schedules and a file bucket.
const builtIn = 7

func (r report) managesNothing() bool {
	if r.Events == nil {
		return !slices.ContainsFunc(slices.Collect(maps.Values(r.Statuses)), func(s status) bool { return catalog.ManagesHost(s.Type) })
	}
	// PuppetDB keeps only the count of the resources that had no event.
	rows, _ := diff.Get(r.Metrics, "data").([]any)
	return len(*r.Events) == 0 && slices.ContainsFunc(rows, func(row any) bool {
		return diff.Get(row, "category") == "resources" && diff.Get(row, "name") == "total" && rubydata.Whole(diff.Get(row, "value")) <= builtIn
	})
}

// total is how many resources the agent's report says that it lists. YAML that was cut short still parses.
func (r report) total() int {
	rows, _ := diff.Get(r.Metrics, "resources", "values").([]any)
	for _, row := range rows {
		if diff.Get(row, "0") == "total" {
			return rubydata.Whole(diff.Get(row, "2"))
		}
	}
	return 0
}

// statuses puts PuppetDB's flat events into the agent's shape.
func (r report) statuses() map[string]status {
	if r.Events == nil {
		return r.Statuses
	}
	statuses := map[string]status{}
	for _, e := range *r.Events {
		ref := e.Type + "[" + e.Title + "]"
		e.Previous, e.Desired = e.Old, e.New
		s := statuses[ref]
		skipped := s.Skipped || e.Status == "skipped"
		statuses[ref] = status{declaration: e.declaration, Title: e.Title, Skipped: skipped, Events: append(s.Events, e.event)}
	}
	return statuses
}

func (s status) resource(logs logs) Resource {
	r := Resource{Type: s.Type, Title: diff.Text(s.Title), File: s.File, Line: rubydata.Whole(s.Line), Skipped: s.Skipped}
	r.Path = logs.paths[r.Ref()]
	for _, e := range s.Events {
		change := Event{Property: e.Property, Name: e.Name, Before: e.Previous, After: e.Desired, Redacted: e.Redacted || e.Desired == "[redacted]", Corrective: e.Corrective}
		if e.Property == "content" {
			change.Hunks = logs.hunks[r.Ref()]
		}
		switch {
		case e.Status == "noop":
			r.Pending = append(r.Pending, change)
		case e.Status == "success" && e.Corrective:
			r.Corrected = append(r.Corrected, change)
		case e.Status == "failure":
			r.Failure = cmp.Or(r.Failure, diff.Text(e.Message), "it failed")
		}
	}
	if s.Failed && r.Failure == "" {
		r.Failure = "it failed"
	}
	return r
}

// logs is what only a report's log says.
type logs struct {
	// hunks and paths are by resource.
	hunks, paths map[string]string
	refreshed    []string
	firstError   string
}

func readLogs(entries []logEntry) logs {
	found := logs{hunks: map[string]string{}, paths: map[string]string{}}
	for _, entry := range entries {
		message := strings.ReplaceAll(diff.Text(entry.Message), "\r\n", "\n")
		source, aboutContent := strings.CutSuffix(entry.Source, "/content")
		header, hunks, isDiff := strings.Cut(message, "\n@@")
		switch {
		case entry.Level == "err":
			found.firstError = cmp.Or(found.firstError, message)
		case aboutContent && isDiff:
			found.hunks[lastRef(source, "File")] = "@@" + hunks
			found.paths[lastRef(source, "File")] = diffedFile(header)
		case strings.HasPrefix(message, "Would have triggered 'refresh'"):
			if ref := lastRef(entry.Source, "Service", "Exec"); ref != "" {
				found.refreshed = append(found.refreshed, ref)
			}
		}
	}
	return found
}

// diffedFile returns the path on the host that a diff's header names, or "".
func diffedFile(header string) string {
	_, rest, _ := strings.Cut(header, "--- ")
	file, _, _ := strings.Cut(rest, "\t")
	return file
}

// lastRef returns the resource that a containment path ends in, if it is of one of the types.
func lastRef(source string, types ...string) string {
	for _, kind := range types {
		if at := strings.LastIndex(source, "/"+kind+"["); at >= 0 && strings.HasSuffix(source, "]") {
			return source[at+1:]
		}
	}
	return ""
}

func parseTime(text string) time.Time {
	for _, layout := range []string{time.RFC3339, "2006-01-02 15:04:05 Z07:00", "2006-01-02 15:04:05 -0700", "2006-01-02 15:04:05Z07:00"} {
		if at, err := time.Parse(layout, text); err == nil {
			return at.UTC()
		}
	}
	return time.Time{}
}
