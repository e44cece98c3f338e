package ansible

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
	"driftbot/internal/text/prose"
)

const (
	longestTitle = 200
	longestLabel = 120
)

// assignAddresses names every result, changed or not, so that an address does not depend on what else has drifted.
func (r *reporter) assignAddresses() {
	type onHost struct{ host, name string }
	runs, taken := map[onHost]int{}, map[onHost]int{}
	for _, res := range r.run.results {
		address := r.title(res.task)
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

// title names a task as the playbook does. Its variables are not filled in: they may be secret, or differ by host or by run.
func (r *reporter) title(t *task) string {
	if title, known := r.titles[t]; known {
		return title
	}
	name := t.Name
	if name == "" {
		written, _ := object(t.module(), t.Written)
		name = t.module() + " " + written
	}
	name = r.sourceText(name)
	if t.Role != "" {
		name = t.Role + " : " + name
	}
	r.titles[t] = name
	return name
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
func (r *reporter) labels(res *result) string {
	acted, _ := r.shownObject(res)
	var labels []string
	for _, item := range res.Items {
		label := r.label(item, acted)
		if label == "" {
			return ""
		}
		labels = append(labels, label)
	}
	return strings.Join(labels, ", ")
}

// label returns the part of a loop item that names the file, package or user
// that the task acts on. The rest of an item is data, and any of it may be a password.
func (r *reporter) label(item loopItem, acted string) string {
	var best string
	diff.Walk(item.Value, func(_ diff.Path, scalar any) {
		text := diff.Text(scalar)
		if len(text) > len(best) && len(text) <= longestLabel && holdsWord(acted, text) && !r.out.IsSecret(text) {
			best = text
		}
	})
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
func (r *reporter) shownObject(res *result) (text string, isPath bool) {
	text, isPath = object(res.task.module(), res.Args)
	text, shows := r.out.Whole(text)
	written, _ := object(res.task.module(), res.task.Written)
	if !shows || r.out.Values() == redact.None || res.hidesItems() || mayYieldSecret(cmp.Or(written, res.task.Inputs)) {
		return "", false
	}
	return text, isPath
}

// hidesItems reports whether the run's loop items have to be taken for secrets.
func (r *result) hidesItems() bool {
	for _, item := range r.Items {
		if item.Value == nil || mayYieldSecret(item.Source) {
			return true
		}
	}
	return r.NoLog
}
