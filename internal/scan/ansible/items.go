package ansible

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"driftbot/internal/diff"
	"driftbot/internal/drift"
	"driftbot/internal/prose"
	"driftbot/internal/safety"
)

// addItems makes one item of each change, however many hosts have it.
func (r *reporter) addItems(handlers map[string][]*handler, guesses map[*result]*task) {
	type merged struct {
		item drift.Item
		// details holds what the item's Detail would be on each host.
		details map[string]bool
	}
	byChange := map[string]*merged{}
	for _, res := range r.changesByHost() {
		subject := r.subject(res, handlers[res.Host])
		subject.Ansible.Guessed = guesses[res] != nil
		item, kept := r.out.Assess(subject)
		if !kept {
			continue
		}
		res.reported = true
		key := item.Fingerprint() + item.GroupKey()
		if byChange[key] == nil {
			byChange[key] = &merged{item: item, details: map[string]bool{}}
		}
		byChange[key].item.Hosts = append(byChange[key].item.Hosts, r.out.Redactor.Name(res.Host))
		byChange[key].details[r.detail(res)] = true
	}
	for _, key := range slices.Sorted(maps.Keys(byChange)) {
		item, details := byChange[key].item, slices.Sorted(maps.Keys(byChange[key].details))
		if item.Detail = details[0]; len(details) > 1 && item.Detail != "" {
			item.Detail += " (varies by host)"
		}
		r.out.Report.Items = append(r.out.Report.Items, item)
	}
}

// changesByHost lists the tasks' changes in an order that does not depend on which host answered first.
func (r *reporter) changesByHost() []*result {
	changes := slices.DeleteFunc(slices.Clone(r.run.results), func(res *result) bool {
		return res.Change == nil || res.Status != ok || res.task.Handler || slices.Contains(inventoryModules, res.task.module())
	})
	slices.SortStableFunc(changes, func(a, b *result) int { return cmp.Compare(a.Host, b.Host) })
	return changes
}

func (r *reporter) subject(res *result, handlers []*handler) safety.Subject {
	// A check run sees the host and the code as they are now, and not which of them moved.
	item := drift.Item{Address: res.address, Action: res.action(), Cause: drift.Unknown}
	if res.alwaysChanges() {
		item.Cause = drift.Perpetual
	}
	if len(res.Items) > 0 {
		item.Family = r.title(res.task) + "[*]"
	}
	if item.File = r.inRepository(res.task.File); item.File != "" {
		item.Line = res.task.Line
	}
	facts := safety.AnsibleFacts{ForReal: res.ForReal && !res.task.isPassive()}
	if file, isPath := object(res.task.module(), res.Args); isPath {
		facts.Path = file
	}
	for _, h := range notifiedBy(res, handlers) {
		facts.Handlers = append(facts.Handlers, h.AnsibleHandler)
	}
	return safety.Subject{
		Item: item, Leaves: res.leaves(item.Action), Type: res.task.module(), Before: res.Change.asItIs(), After: res.Args, Ansible: facts,
	}
}

// detail says, as Prose, what the task acts on, where its address does not.
func (r *reporter) detail(res *result) string {
	if r.labels(res) != "" {
		return ""
	}
	if installed, isKnown := r.installs(res); isKnown {
		return installed
	}
	var parts []string
	if text, isPath := r.shownObject(res); isPath {
		parts = append(parts, "at "+prose.Quote(prose.Clip(text, longestLabel)))
	} else if text != "" {
		parts = append(parts, "for "+prose.Quote(prose.Clip(text, longestLabel)))
	}
	if len(res.Items) > 0 && !res.hidesItems() && !res.Change.NoDiff && !res.writesSecret() {
		item := diff.Leaf{Path: diff.Path{diff.Key("item")}, Kind: drift.Added, After: res.Items[len(res.Items)-1].Value}
		if shown := r.out.Redactor.Change(item, false).After; shown != "" {
			parts = append(parts, "with the item "+prose.Quote(prose.Clip(shown, longestLabel)))
		}
	}
	return strings.Join(parts, ", ")
}

// installs names the new packages, when the package manager has said which of the task's packages differ.
func (r *reporter) installs(res *result) (detail prose.Text, isKnown bool) {
	const mostNamed = 5
	if !safety.AnsibleManagesPackages(res.task.module()) || res.Change.NoDiff {
		return "", false
	}
	var names []string
	for _, leaf := range res.packageLeaves() {
		names = append(names, r.out.Redactor.Name(leaf.Path.Name()))
	}
	if len(names) == 0 || res.action() != drift.Create { // the changes of any other item are shown anyway
		return "", len(names) > 0
	}
	return "installs " + prose.QuoteList(names, mostNamed), true
}

func sortedSet(values []string) []string { return slices.Compact(slices.Sorted(slices.Values(values))) }
