package catalog

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
)

// This file follows a path from one type to another that manages it.

// ownsFile reports whether the type manages a whole file.
func ownsFile(kind string) bool { return kind == "File" || kind == "Concat_file" }

// pathless lists the types whose title, `path` or `target` may be a path that they do not manage.
var pathless = []string{"Exec", "Service", "Package", "Tidy", "Mount", "Notify", "Anchor", "Filebucket", "Cron", "Concat_fragment"}

// defaultPath returns the file that a type edits when a resource names none.
func defaultPath(kind string) string {
	switch {
	case strings.HasPrefix(kind, "Sshd_config"):
		return "/etc/ssh/sshd_config"
	case kind == "Sysctl":
		return "/etc/sysctl.conf"
	}
	return ""
}

// Path returns the file that the resource manages, wholly or in part, or "".
func (r *Resource) Path() string {
	switch {
	case r.Container, slices.Contains(pathless, r.Type):
		return ""
	case ownsFile(r.Type):
		return r.Name()
	case r.Type == "Augeas":
		return cmp.Or(r.Text("incl"), augeasFile(r.Text("context")+"/ "+strings.Join(r.texts("changes"), " ")))
	}
	for _, name := range []string{r.Text("path"), r.Text("target"), r.Text("file"), r.Name()} {
		if path.IsAbs(name) {
			return path.Clean(name)
		}
	}
	return defaultPath(r.Type)
}

var (
	augeasTree = regexp.MustCompile(`/files(/[^\s"']+)`)
	// insideFile starts the part of an Augeas path that lies in the file: a number, a pattern, a capital, or what follows an extension.
	insideFile = regexp.MustCompile(`^(/[^/]+/[^/]+(?:/[^/]+)*?)/(?:\d+(?:/|$)|[A-Z#*]|[^/]*\[)`)
	extension  = regexp.MustCompile(`^.*?\.[a-z]{2,}(?:/|$)`)
)

// augeasFile finds the file in an Augeas context or command, whose paths go on into the file's own tree.
func augeasFile(text string) string {
	match := augeasTree.FindStringSubmatch(text)
	if match == nil {
		return ""
	}
	file := cmp.Or(extension.FindString(match[1]), match[1])
	inside := insideFile.FindStringSubmatch(file)
	if inside != nil {
		file = inside[1]
	}
	return path.Clean(file)
}

// managers maps each path to the resource that manages most of it.
func (c *Catalog) managers() map[string]*Resource {
	byPath := map[string]*Resource{}
	for _, r := range c.Resources {
		file := r.Path()
		if file != "" && !r.Exported && (byPath[file] == nil || r.setsContent()) {
			byPath[file] = r
		}
	}
	return byPath
}

func (r *Resource) setsContent() bool {
	return r.Type == "Concat_file" || r.Type == "File" && (r.Parameters["content"] != nil || r.Parameters["source"] != nil)
}

// followPaths links what gives up a path to what manages it afterwards.
func (c *comparer) followPaths(differences []Difference) {
	managers := sync.OnceValue(c.after.managers)
	gaveUp := map[string]*Resource{}
	for i := range differences {
		d := &differences[i]
		if d.older == nil || d.older.Path() == "" || d.PurgedBy != nil || d.Action != drift.Forget && d.older.Path() == d.Path {
			continue
		}
		// One edit to a file does not stand in for another.
		successor := managers()[d.older.Path()]
		if successor != nil && (ownsFile(d.older.Type) || successor.setsContent()) {
			d.Successor = successor
			gaveUp[d.older.Path()] = cmp.Or(gaveUp[d.older.Path()], d.older)
		}
	}
	for i, d := range differences {
		if d.Action == drift.Create {
			differences[i].Predecessor = gaveUp[d.Path]
		}
	}
}

// concatOnly lists the parameters that say how fragments are joined.
var concatOnly = []string{"order", "ensure_newline", "format", "force", "create_empty_file"}

// asPlainFile rewrites the settings of a file that changes its type, so that both types read alike.
func (c *comparer) asPlainFile(r *Resource, s settings) {
	for _, name := range concatOnly {
		delete(s.values, name)
	}
	for name, usual := range map[string]string{"replace": "true", "show_diff": "true", "backup": "puppet"} {
		if s.values[name] == usual {
			delete(s.values, name)
		}
	}
	if s.values["ensure"] == "file" || s.values["ensure"] == "present" {
		delete(s.values, "ensure")
	}
	joined, isKnown := c.joined[r]
	if isKnown {
		s.set("content", joined.text, joined.hidden)
	}
}

// A joinedText is what a concat's fragments come to.
type joinedText struct {
	text   string
	hidden bool
}

// join works out the text of a concat as the agent would. That takes plain fragments in the order of the alphabet.
func (c side) join(file *Resource) (joined joinedText, isKnown bool) {
	if file.Type != "Concat_file" || cmp.Or(file.Text("format"), "plain") != "plain" || cmp.Or(file.Text("order"), "numeric") != "alpha" {
		return joined, false
	}
	fragments := pie.Filter(c.Resources, func(r *Resource) bool {
		return r.Type == "Concat_fragment" && !r.Exported && c.concatFile(r) == file
	})
	slices.SortFunc(fragments, func(a, b *Resource) int {
		return cmp.Or(cmp.Compare(cmp.Or(a.Text("order"), "10"), cmp.Or(b.Text("order"), "10")), cmp.Compare(a.Name(), b.Name()))
	})
	var whole strings.Builder
	for _, fragment := range fragments {
		s := c.settingsOf(fragment)
		text, isText := s.values["content"].(string)
		if !isText {
			return joined, false
		}
		whole.WriteString(text)
		if file.On("ensure_newline") && !strings.HasSuffix(text, "\n") {
			whole.WriteString("\n")
		}
		joined.hidden = joined.hidden || s.mask["content"] != nil
	}
	joined.text = whole.String()
	return joined, true
}
