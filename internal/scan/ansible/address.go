package ansible

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
	"driftbot/internal/text/prose"
)

const (
	longestTitle = 200
	longestLabel = 120
)

// nameTasks gives each task its title and its work, and lists the addresses that go with those.
func (r *reporter) nameTasks() {
	r.addressesByTitle = map[string][]string{}
	r.addressesByWork = map[string][]string{}
	for _, t := range r.run.tasks {
		t.title = r.titleOf(t)
		t.work = r.workOf(t)
		if !t.Handler {
			twins := r.addressesByTitle[t.title]
			r.addressesByTitle[t.title] = append(twins, numbered(t.title, len(twins)+1))
		}
	}
	for _, t := range r.run.tasks {
		r.addressesByWork[t.work] = append(r.addressesByWork[t.work], r.addressesByTitle[t.title]...)
	}
}

// onHost is a name on one host.
type onHost struct{ host, name string }

// assignAddresses names every result, changed or not, so that an address does not depend on what else has drifted.
func (r *reporter) assignAddresses() {
	runs, taken := map[onHost]int{}, map[onHost]int{}
	for _, res := range r.run.results {
		address := res.task.title
		if len(res.Items) > 0 {
			runs[onHost{res.Host, address}]++
			address += "[" + cmp.Or(r.labels(res), fmt.Sprintf("#%d", runs[onHost{res.Host, address}])) + "]"
		}
		key := onHost{res.Host, address}
		taken[key]++
		res.address = numbered(address, taken[key])
	}
}

// numbered tells apart the tasks of one name on a host.
func numbered(address string, count int) string {
	if count == 1 {
		return address
	}
	return fmt.Sprintf("%s (%d)", address, count)
}

// titleOf names a task as the playbook does. Its variables are not filled in: they may be secret, or differ by host or by run.
func (r *reporter) titleOf(t *task) string {
	name := t.Name
	if name == "" {
		written, _ := object(t.module(), t.Written)
		name = t.module() + " " + written
	}
	name = r.sourceText(name)
	if t.Role != "" {
		name = t.Role + " : " + name
	}
	return name
}

// workOf stands for a task's module and what it acts on, as they are written. It keeps the finding of a task
// that is renamed while it is not checked, and is empty for a task that names nothing.
func (r *reporter) workOf(t *task) string {
	written, _ := object(t.module(), t.Written)
	if t.isCommand() {
		written = cmp.Or(written, diff.Text(t.Written["_raw_params"])+diff.Text(t.Written["cmd"]))
	}
	if written == "" {
		return ""
	}
	return drift.Hash(t.module(), r.sourceText(written))
}

var plainWord = regexp.MustCompile(`^\pL\p{Ll}*[,.:]?$`)

// sourceText masks a secret that was written into the playbook. It spares plain words: a vault
// also holds names such as a database's, and masking one in known text would give it away.
func (r *reporter) sourceText(text string) string {
	words := strings.Fields(text)
	for i, word := range words {
		if !plainWord.MatchString(word) {
			words[i] = r.out.Name(word)
		}
	}
	return prose.Clip(strings.Join(words, " "), longestTitle)
}

// labels names a run by its loop items, or returns "" unless each of them has a label.
func (r *reporter) labels(res *taskResult) string {
	acted, _ := r.shownObject(res)
	labels := pie.Map(res.Items, func(item loopItem) string { return r.label(item, acted) })
	if slices.Contains(labels, "") {
		return ""
	}
	return strings.Join(labels, ", ")
}

// label returns the part of a loop item that names the file, package or user
// that the task acts on. The rest of an item is data, and any of it may be a password.
func (r *reporter) label(item loopItem, acted string) string {
	var best string
	for _, text := range diff.Scalars(item.Value) {
		if len(text) > len(best) && len(text) <= longestLabel && holdsWord(acted, text) && !r.out.IsSecret(text) {
			best = text
		}
	}
	return prose.OneLine(best)
}

// holdsWord reports whether word is in text, and not merely inside a longer word.
func holdsWord(text, word string) bool {
	inWord := func(at int) bool {
		return at >= 0 && at < len(text) && (text[at]|0x20 >= 'a' && text[at]|0x20 <= 'z' || text[at] >= '0' && text[at] <= '9')
	}
	for at := range len(text) {
		if end := at + len(word); strings.HasPrefix(text[at:], word) && (!inWord(at-1) || !inWord(at)) && (!inWord(end) || !inWord(end-1)) {
			return true
		}
	}
	return false
}

// shownObject returns what the task acts on, where that may be shown.
func (r *reporter) shownObject(res *taskResult) (text string, isPath bool) {
	text, isPath = object(res.task.module(), res.Args)
	text, shows := r.out.Whole(text)
	written, _ := object(res.task.module(), res.task.Written)
	if !shows || r.out.Values() == redact.None || res.objectMayBeItem(written) || mayYieldSecret(cmp.Or(written, res.task.Inputs)) {
		return "", false
	}
	return text, isPath
}

// objectMayBeItem reports whether what the task acts on may come from a hidden loop item.
// A path that reads only the playbook's own variables does not, unless one of them is the item.
func (r *taskResult) objectMayBeItem(written string) bool {
	readsItem := func(item loopItem) bool { return slices.Contains(r.task.objectReads, item.Variable) }
	return r.hidesItems() && (r.NoLog || written == "" || r.task.objectIsComputed || slices.ContainsFunc(r.Items, readsItem))
}

// hidesItems reports whether the run's loop items have to be taken for secrets.
func (r *taskResult) hidesItems() bool {
	return r.NoLog || slices.ContainsFunc(r.Items, func(item loopItem) bool { return item.Value == nil || mayYieldSecret(item.Source) })
}
