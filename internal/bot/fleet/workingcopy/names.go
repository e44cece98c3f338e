package workingcopy

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"driftbot/internal/system/paths"
	"driftbot/internal/text/lazy"
)

// This file tells a new file that the code reads from one that an apply or a pipeline has left.

// names are the words in a target's code that may name a file or a folder.
type names struct {
	// written are those of what an apply writes, and others the rest.
	written, others map[string]bool
	// computes means that a stack works out the name of a file to read.
	computes bool
}

var (
	word       = lazy.Regexp(`[\w.-]+`)
	blockStart = lazy.Regexp(`^(\w+)\b.*\{`)
	// writing matches the lines of a resource that say where it puts something.
	writing     = lazy.Match(`\b(filename|command)\s*=|[^=-]>`)
	archiving   = lazy.Match(`\boutput_path\s*=`)
	reading     = lazy.Regexp(`\b(file\w*|templatefile)\(`)
	readsByName = lazy.Regexp(`\b(file(exists|md5|sha\d+|base64\w*)?|templatefile)\(\s*"(\$\{path\.\w+\})?[^"$]*"`)
	// leftOver matches what lies beside a playbook or a manifest, and is read only if something names it.
	leftOver = lazy.Match(`\.(json|txt|out|md|html|xml)$`)
)

// namesIn reads the configuration, and the committed files that lie directly in the target's folders.
func (f Files) namesIn(target Target) names {
	n := names{written: map[string]bool{}, others: map[string]bool{}}
	n.add(n.others, f.text(target.Settings))
	for _, folder := range target.Folders {
		entries, _ := os.ReadDir(filepath.Join(f.root, folder)) // its scan reports a folder that cannot be read
		for _, entry := range entries {
			file := path.Join(folder, entry.Name())
			switch {
			case !entry.Type().IsRegular(), isNeverCode(file), slices.Contains(f.added, file):
			case stackCode(file), entry.Name() == "terragrunt.hcl":
				n.addStackCode(f.text(file))
			default:
				n.add(n.others, f.text(file))
			}
		}
	}
	return n
}

func (names) add(set map[string]bool, text string) {
	for _, name := range word().FindAllString(text, -1) {
		set[name] = true
	}
}

func (n *names) addStackCode(text string) {
	block := ""
	for line := range strings.Lines(text) {
		if start := blockStart().FindStringSubmatch(line); start != nil {
			block = start[1]
		}
		reads := len(reading().FindAllString(line, -1))
		n.computes = n.computes || reads > len(readsByName().FindAllString(line, -1))
		if reads == 0 && (block == "resource" && writing(line) || archiving(line)) {
			n.add(n.written, line)
		} else {
			n.add(n.others, line)
		}
	}
}

// mayLoad reports whether the target's scan may have read a file that is in no commit.
func (n names) mayLoad(file string, target Target) bool {
	parts := partsBelow(file, target.Folders)
	isBeside := slices.Contains(target.Folders, path.Dir(file))
	switch {
	case target.IsStack && isBeside && stackCode(file):
		return true
	case target.IsStack && isAmong(parts, n.written):
		return false
	case isAmong(parts, n.others):
		return true
	case !target.Reads(file):
		return false
	case !target.IsStack:
		return !isBeside || !leftOver(file)
	}
	return stackSettings(file) || n.computes || !paths.InsideAny(file, target.Folders)
}

// onlyWrites reports whether a committed file is one that the stack's apply rewrites, and that its code does not read.
func (n names) onlyWrites(file string, target Target) bool {
	if !target.IsStack || stackCode(file) || stackSettings(file) || n.computes {
		return false
	}
	parts := partsBelow(file, target.Folders)
	return isAmong(parts, n.written) && !isAmong(parts, n.others)
}

func isAmong(parts []string, set map[string]bool) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return set[part] })
}

// partsBelow splits a file's path, less the folders that it shares with the nearest of these.
func partsBelow(file string, folders []string) []string {
	parts := strings.Split(strings.TrimSuffix(file, "/"), "/")
	shared := 0
	for _, folder := range folders {
		for at, name := range strings.Split(folder, "/") {
			if at >= len(parts)-1 || parts[at] != name {
				break
			}
			shared = max(shared, at+1)
		}
	}
	return parts[shared:]
}
