package drift

import (
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/text/prose"
)

// This file works out which findings the words of a command mean.

// A Match is one address or name in a command, with the findings that it fits, which may be none.
type Match struct {
	// Phrase is as it was written, with the kind if one came before it.
	Phrase string
	Items  []Item
	// ByName means that it is a real name, which unlike a glob stands for one thing.
	ByName bool
}

// longestPhrase is how many words a kind and a name without backticks may have together.
const longestPhrase = 12

// Resolve splits a command's words into addresses and real names. Either may follow its kind, and an address wins over a name.
func Resolve(words []string, among []Item) []Match {
	var matches []Match
	for len(words) > 0 {
		match, length := leadingMatch(words, among)
		words = words[length:]
		last := len(matches) - 1
		// What is left of "queue logs" must not mean the bucket of that name.
		if match.ByName && last >= 0 && len(matches[last].Items) == 0 {
			matches[last].Phrase += " " + match.Phrase
			continue
		}
		matches = append(matches, match)
	}
	return matches
}

// leadingMatch takes the longest phrase that fits. As an address, the first word of "Package nginx" would mean every package.
func leadingMatch(words []string, among []Item) (match Match, length int) {
	isAddress := func(word string) bool {
		return slices.ContainsFunc(among, func(item Item) bool { return item.IsNamedBy(word) })
	}
	for length = min(len(words), longestPhrase); length > 1; length-- {
		match = matchPhrase(strings.Join(words[:length], " "), among)
		if len(match.Items) > 0 && !pie.All(words[:length], isAddress) {
			return match, length
		}
	}
	return matchPhrase(words[0], among), 1
}

func matchPhrase(phrase string, among []Item) Match {
	whole := func(Item) string { return phrase }
	afterKind := func(item Item) string { return item.afterKind(phrase) }
	for _, part := range []func(Item) string{whole, afterKind} {
		addressed := pie.Filter(among, func(item Item) bool { return part(item) != "" && item.IsNamedBy(part(item)) })
		if len(addressed) > 0 {
			return Match{Phrase: phrase, Items: addressed}
		}
		called := pie.Filter(among, func(item Item) bool { return item.isCalled(part(item)) })
		if len(called) > 0 {
			return Match{Phrase: phrase, Items: called, ByName: true}
		}
	}
	return Match{Phrase: phrase}
}

// afterKind returns what follows the item's kind in a phrase, or "" if that starts otherwise.
func (i Item) afterKind(phrase string) string {
	length := len(i.Object.Kind) + 1
	if i.Object.Kind == "" || len(phrase) < length || !strings.EqualFold(phrase[:length], i.Object.Kind+" ") {
		return ""
	}
	quoted, after, isQuoted := prose.CutCodeSpan(phrase[length:])
	if isQuoted && after == "" {
		return quoted
	}
	return phrase[length:]
}

// isCalled takes a name in full, or as an issue shows it.
func (i Item) isCalled(name string) bool {
	return name != "" && (name == i.Name() || name == prose.OneLine(prose.ClipName(i.Name())) || name == prose.ClipName(i.Address))
}

// Addresses lists those of its findings, each once.
func (m Match) Addresses() []string { return SortedSet(Addresses(m.Items)) }

// IsAmbiguous reports whether it is a name that findings at several addresses have.
func (m Match) IsAmbiguous() bool { return m.ByName && len(m.Addresses()) > 1 }

// Choices lists what an ambiguous name could mean, each by its kind and its address.
func (m Match) Choices() prose.Text {
	const most = 10
	kinds := map[string]string{}
	for _, item := range m.Items {
		kinds[item.Address] = item.Object.Kind
	}
	addresses := m.Addresses()
	var choices []prose.Text
	for _, address := range pie.Top(addresses, most) {
		choices = append(choices, prose.Join([]prose.Text{prose.Text(kinds[address]), prose.Name(address)}, " "))
	}
	if len(addresses) > most {
		choices = append(choices, prose.Number(len(addresses)-most)+" more")
	}
	return prose.JoinAnd(choices)
}

// Matched picks out the findings that any of the matches fits, in their own order.
func Matched(matches []Match, among []Item) []Item {
	// Two targets can have the same address for different things.
	key := func(item Item) [3]string { return [3]string{item.Address, item.Object.Kind, item.Object.Name} }
	fitted := map[[3]string]bool{}
	for _, match := range matches {
		for _, item := range match.Items {
			fitted[key(item)] = true
		}
	}
	return pie.Filter(among, func(item Item) bool { return fitted[key(item)] })
}
