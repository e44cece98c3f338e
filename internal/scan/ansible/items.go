package ansible

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
	"driftbot/internal/scan/ansible/rules"
	"driftbot/internal/text/prose"
)

// addItems adds each change, and the handlers that it sets off. An ignored change sets off none.
func (r *reporter) addItems() {
	handlers := r.handlersByHost()
	for _, res := range r.changesByHost() {
		finding := r.finding(res)
		finding.Guessed = res.guess.source != nil && res.guess.source.unseen()
		for _, h := range notifiedBy(res, handlers[res.Host]) {
			finding.Handlers = append(finding.Handlers, h.Handler)
			finding.Covers = append(finding.Covers, h.Address)
		}
		res.reported = r.out.Add(finding)
		if !res.reported {
			continue
		}
		for _, h := range finding.Handlers {
			r.out.Refresh(drift.Refresh{Address: h.Address, Effect: drift.Restart, Because: []string{res.address}, Hosts: []string{res.Host}})
		}
	}
}

// changesByHost lists the tasks' changes in an order that does not depend on which host answered first.
func (r *reporter) changesByHost() []*taskResult {
	changes := slices.DeleteFunc(slices.Clone(r.run.results), func(res *taskResult) bool {
		return res.Change == nil || res.Status != ok && !res.Change.gated || res.task.Handler || slices.Contains(inventoryModules, res.task.module())
	})
	slices.SortStableFunc(changes, func(a, b *taskResult) int { return cmp.Compare(a.Host, b.Host) })
	return changes
}

func (r *reporter) finding(res *taskResult) *rules.Task {
	// A check run sees the host and the code as they are now, and not which of them moved.
	item := drift.Item{Address: res.address, Action: res.action(), Cause: drift.Unknown, Detail: r.detail(res), Hosts: []string{res.Host}}
	item.Within = res.task.work
	item.Object = drift.Object{Kind: "task", Name: strings.TrimPrefix(res.address, res.task.Role+" : ")}
	if res.alwaysChanges() {
		item.Cause = drift.Perpetual
	}
	if len(res.Items) > 0 {
		item.Family = res.task.title + "[*]"
	}
	item.File = r.inRepository(res.task.File)
	if item.File != "" {
		item.Line = res.task.Line
	}
	found := res.found()
	finding := &rules.Task{
		Subject: hazard.Subject{Item: item, Leaves: res.leaves(item.Action), Type: res.task.module(), Before: res.asItIs(found), After: res.Args},
		ForReal: res.ForReal && !res.task.isPassive(), Passive: res.task.isPassive(), Found: found,
	}
	finding.Unseen = res.unseenValues(item.Action)
	if item.Detail != "" {
		finding.Covers = []string{timestamp.ReplaceAllString(string(item.Detail), "")}
	}
	if file, isPath := object(res.task.module(), res.Args); isPath {
		finding.Path = file
	}
	shown, isPath := r.shownObject(res)
	if isPath {
		finding.ShownPath = prose.Quote(prose.Clip(shown, longestLabel))
	}
	return finding
}

// timestamp is a part of a name that may differ on every run.
var timestamp = regexp.MustCompile(`\d{4}[\d:.TZ_-]*`)

// detail says what the task acts on, where its address does not.
func (r *reporter) detail(res *taskResult) prose.Text {
	if r.labels(res) != "" {
		return ""
	}
	if installed, isKnown := r.installs(res); isKnown {
		return installed
	}
	var parts []prose.Text
	if text, isPath := r.shownObject(res); isPath {
		parts = append(parts, "at "+prose.Quote(prose.Clip(text, longestLabel)))
	} else if text != "" {
		parts = append(parts, "for "+prose.Quote(prose.Clip(text, longestLabel)))
	}
	parts = append(parts, r.arguments(res))
	if len(res.Items) > 0 && !res.hidesItems() && !res.Change.NoDiff && !res.writesSecret() {
		if shown := r.out.Show("item", res.Items[len(res.Items)-1].Value).After; shown != "" {
			parts = append(parts, "with the item "+prose.Quote(prose.Clip(shown, longestLabel)))
		}
	}
	return prose.Join(parts, ", ")
}

// accessArguments decide what an account may do, in the modules that give no diff.
var accessArguments = map[string][]string{
	"user":           {"groups", "group", "uid", "shell", "append", "password_lock"},
	"win_user":       {"groups"},
	"authorized_key": {"exclusive"},
	"sudoers":        {"user", "group", "nopassword"},
}

// arguments names those of the task's settings that may be shown.
func (r *reporter) arguments(res *taskResult) prose.Text {
	if res.NoLog || res.Change.NoDiff || res.action() == drift.Delete {
		return ""
	}
	var settings []string
	for _, name := range accessArguments[res.task.module()] {
		var values []string
		for value := range strings.SplitSeq(strings.Join(diff.Scalars(res.Args[name]), ","), ",") {
			if shown := r.out.Show(name, strings.TrimSpace(value)).After; shown != "" && shown != "false" {
				values = append(values, shown)
			}
		}
		if len(values) > 0 {
			settings = append(settings, name+"="+strings.Join(values, ","))
		}
	}
	if len(settings) == 0 {
		return ""
	}
	return "with " + prose.Quote(prose.Clip(strings.Join(settings, " "), 2*longestLabel))
}

// installs names the new packages, when the package manager has said which of the task's packages differ.
func (r *reporter) installs(res *taskResult) (detail prose.Text, isKnown bool) {
	const mostNamed = 5
	if !rules.ManagesPackages(res.task.module()) || res.Change.NoDiff {
		return "", false
	}
	names := pie.Map(res.packageLeaves(), func(leaf diff.Leaf) string { return r.out.Name(leaf.Path.Name()) })
	if len(names) == 0 || res.action() != drift.Create { // the changes of any other item are shown anyway
		return "", len(names) > 0
	}
	return "installs " + prose.QuoteList(names, mostNamed), true
}
