// Package owners reads CODEOWNERS in GitHub's dialect (globs, the last match
// wins) and in Gitea's (regular expressions, every match counts).
//
// It gives users only, since neither forge can assign a team or an address. A
// line that it cannot read is skipped, as the forges skip it.
package owners

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"
	"github.com/hmarr/codeowners"

	"driftbot/internal/drift"
	"driftbot/internal/system/textfile"
)

// mostOwners is how many assignees GitHub takes.
const mostOwners = 10

// File is a CODEOWNERS file. Its zero value names nobody.
type File struct {
	rules    []rule
	lastWins bool
}

type rule struct {
	matches func(file string) bool
	users   []string
}

// Load reads the first CODEOWNERS that the forges would.
func Load(root string) File {
	for _, folder := range []string{".github", ".gitea", ".forgejo", ".", "docs"} {
		if text, err := textfile.Read(filepath.Join(root, folder, "CODEOWNERS"), textfile.MaxSettings); err == nil {
			return Parse(folder, string(text))
		}
	}
	return File{}
}

var (
	// regexpOnly is a pattern that makes sense only in Gitea's dialect. A scan does not know its forge.
	regexpOnly = regexp.MustCompile(`(?m)^[ \t]*([!^]|[^#\s]*(\.[*+](\s|/|\\)|\\\\?\.|\$\s))`)
	field      = regexp.MustCompile(`(?:\\.|[^\s\\#])+|#`)
	escape     = regexp.MustCompile(`\\([\\# ])`)
)

// Parse reads the text of the file in the given folder.
func Parse(folder, text string) File {
	gitea := folder == ".gitea" || folder == ".forgejo" || folder != ".github" && regexpOnly.MatchString(text)
	file := File{lastWins: !gitea}
	for line := range strings.Lines(text) {
		fields := field.FindAllString(line, -1)
		if comment := slices.Index(fields, "#"); comment >= 0 {
			fields = fields[:comment]
		}
		if len(fields) == 0 {
			continue
		}
		r := rule{matches: globMatcher(fields[0])}
		if gitea {
			r.matches = regexpMatcher(fields[0])
		}
		for _, owner := range fields[1:] {
			if user, isHandle := strings.CutPrefix(owner, "@"); isHandle && !strings.Contains(user, "/") {
				r.users = append(r.users, user)
			}
		}
		if r.matches != nil {
			file.rules = append(file.rules, r)
		}
	}
	return file
}

func globMatcher(pattern string) func(string) bool {
	rules, err := codeowners.ParseFile(strings.NewReader(pattern))
	if err != nil || len(rules) != 1 {
		return nil
	}
	return func(file string) bool {
		matched, err := rules[0].Match(file)
		return matched && err == nil
	}
}

func regexpMatcher(pattern string) func(string) bool {
	pattern, negated := strings.CutPrefix(escape.ReplaceAllString(pattern, "$1"), "!")
	compiled, err := regexp.Compile("^" + pattern + "$")
	if err != nil {
		return nil
	}
	return func(file string) bool { return compiled.MatchString(file) != negated }
}

// Of returns the owners of the main file in the target's folder, and then those of the files that declare its findings.
func (f File) Of(report drift.Report, mainFile string) []string {
	files := []string{path.Join(report.Path, mainFile)}
	for _, item := range report.Items {
		if item.File != "" && len(files) < 100 && !slices.Contains(files, item.File) {
			files = append(files, item.File)
		}
	}
	var users []string
	for _, file := range files {
		for _, r := range slices.Backward(f.rules) {
			if !r.matches(file) {
				continue
			}
			users = append(users, r.users...)
			if f.lastWins {
				break
			}
		}
	}
	return pie.Top(pie.UniqueStable(users), mostOwners)
}
