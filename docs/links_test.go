// Package docs_test checks that every link into the manual leads somewhere.
package docs_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	repository = os.DirFS("..")

	codeBlock   = regexp.MustCompile("(?ms)^```.*?^```")
	link        = regexp.MustCompile(`(?:\]\(|src=")([^\s)"]+)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.+)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
	pageName    = regexp.MustCompile(`\bdocs/[a-z/-]+\.md`)
)

func TestEveryLinkResolves(t *testing.T) {
	checked := 0
	for _, page := range projectFiles(t) {
		if path.Ext(page) != ".md" {
			continue
		}
		for _, match := range link.FindAllStringSubmatch(withoutCode(t, page), -1) {
			if strings.Contains(match[1], "://") {
				continue
			}
			checked++
			file, anchor, _ := strings.Cut(match[1], "#")
			target := page
			if file != "" {
				target = path.Join(path.Dir(page), file)
			}
			if !exists(target) {
				t.Errorf("%s links to %s, which does not exist", page, match[1])
			} else if anchor != "" && !slices.Contains(anchors(t, target), anchor) {
				t.Errorf("%s links to %s, which has no such heading", page, match[1])
			}
		}
	}
	if checked == 0 {
		t.Error("found no link")
	}
}

func TestEveryPageThatTheSourceNamesExists(t *testing.T) {
	checked := 0
	for _, file := range projectFiles(t) {
		if strings.HasSuffix(file, "_test.go") { // tests make up repositories with docs of their own
			continue
		}
		for _, page := range pageName.FindAllString(read(t, file), -1) {
			checked++
			if !exists(page) {
				t.Errorf("%s names %s, which does not exist", file, page)
			}
		}
	}
	if checked == 0 {
		t.Error("found no page's name")
	}
}

// projectFiles lists the files of the repository, less test data and what tools and builds leave in it.
func projectFiles(t *testing.T) []string {
	t.Helper()
	var files []string
	err := fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && slices.Contains([]string{".git", ".tools", ".terraform", "bin", "dist", "testdata"}, entry.Name()) {
			return fs.SkipDir
		}
		if entry.Type().IsRegular() {
			files = append(files, name)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// anchors returns the names that GitHub and Gitea give to a page's headings.
func anchors(t *testing.T, page string) []string {
	t.Helper()
	var names []string
	for _, match := range heading.FindAllStringSubmatch(withoutCode(t, page), -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(match[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}

func withoutCode(t *testing.T, page string) string {
	t.Helper()
	return codeBlock.ReplaceAllString(read(t, page), "")
}

func read(t *testing.T, file string) string {
	t.Helper()
	text, err := fs.ReadFile(repository, file)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func exists(file string) bool {
	_, err := fs.Stat(repository, file)
	return err == nil
}
