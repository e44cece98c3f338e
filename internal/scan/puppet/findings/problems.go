package findings

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"driftbot/internal/drift/assess"
	"driftbot/internal/text/prose"
)

// Failed records that a node could not be scanned. The error should not name the node.
func (f *Fleet) Failed(node string, err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	add(f.problems, err.Error(), node)
	f.missedNode(node, "The node could not be scanned.", nil)
}

// Unreported records that a node has no report that is recent enough. why is the same plain sentence for every such node.
func (f *Fleet) Unreported(node string, why prose.Text) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.seen[node] = true // nothing is wrong with the scan itself
	add(f.problems, string(why), node)
	f.missedNode(node, why, runCauses)
}

// settleProblems names the nodes that fail alike together, the most first.
func (f *Fleet) settleProblems(out *assess.Builder) error {
	const mostErrors, mostNames, longestError = 5, 8, 500
	if len(f.problems) == 0 {
		return nil
	}
	byText := map[string]set{}
	for text, nodes := range f.problems {
		add(byText, prose.Clip(out.Text(text), longestError), nodes.sorted()...)
	}
	texts := slices.SortedFunc(maps.Keys(byText), func(a, b string) int { return cmp.Or(len(byText[b])-len(byText[a]), cmp.Compare(a, b)) })
	var paragraphs []string
	for _, text := range texts[:min(len(texts), mostErrors)] {
		names := byText[text].sorted()
		if len(names) > mostNames {
			names = append(names[:mostNames], fmt.Sprintf("%d more", len(names)-mostNames))
		}
		paragraphs = append(paragraphs, prose.JoinAnd(names)+":\n"+text)
	}
	if len(texts) > mostErrors {
		paragraphs = append(paragraphs, fmt.Sprintf("And %s; see what was not checked.", prose.Count(len(texts)-mostErrors, "more error")))
	}
	message := strings.Join(paragraphs, "\n\n")
	if len(f.seen) == 0 {
		return errors.New(message)
	}
	out.Incomplete(message)
	return nil
}
