package code

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// This file notes the code, and the files that it reads, that no commit vouches for: what is generated, decrypted or built.

type uncommitted struct {
	// code has the text of those source files, and read the hashes of those that each call of a function reads.
	code map[string][]byte
	read map[callSite][]string
	// unnamed has the calls that read a file whose path cannot be worked out.
	unnamed map[callSite]bool
}

type callSite struct {
	module string
	at     hcl.Range
}

// NoteUncommitted has Sources list those too. It has to be called while the files are there, with an evaluation of its own.
func (t *Tree) NoteUncommitted(e *Evaluation, isCommitted func(File) bool) {
	u := uncommitted{code: map[string][]byte{}, read: map[callSite][]string{}, unnamed: map[callSite]bool{}}
	for _, module := range t.Modules {
		for _, file := range module.Files {
			if !isCommitted(file) {
				u.code[file.Path] = file.Text
			}
		}
	}
	hashes := map[string]string{}
	e.eachRead(func(site callSite, file string) {
		if file == "" {
			u.unnamed[site] = true
			return
		}
		if _, isKnown := hashes[file]; !isKnown {
			hashes[file] = hashUnless(file, isCommitted)
		}
		if hashes[file] != "" {
			u.read[site] = append(u.read[site], hashes[file])
		}
	})
	t.uncommitted = u
}

// hashUnless returns "" for a file that is committed, or is not there.
func hashUnless(file string, isCommitted func(File) bool) string {
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	content, _ := os.ReadFile(file) // the tool cannot read it either
	if isCommitted(File{Path: file, Text: content}) {
		return ""
	}
	return fmt.Sprintf("%s %x", info.Name(), sha256.Sum256(content))
}

// in returns what an expression has of those, and whether it reads a file that cannot be named.
func (u uncommitted) in(module *Scope, expr hcl.Expression) (texts []string, readsUnnamed bool) {
	if text, found := u.code[expr.Range().Filename]; found {
		texts = append(texts, string(expr.Range().SliceBytes(text)))
	}
	for _, call := range callsAmong(nodesIn(expr)) {
		site := callSite{module.key, call.Range()}
		texts = append(texts, u.read[site]...)
		readsUnnamed = readsUnnamed || u.unnamed[site]
	}
	return texts, readsUnnamed || !isNative(expr) && module.module.mayReadIn(expr)
}

// mayReadIn is for an expression in JSON, whose calls are only text until the tool runs.
func (m *Module) mayReadIn(expr hcl.Expression) bool {
	at := slices.IndexFunc(m.Files, func(file File) bool { return file.Path == expr.Range().Filename })
	if at < 0 {
		return false
	}
	text := strings.Join(strings.Fields(string(expr.Range().SliceBytes(m.Files[at].Text))), "")
	isCalled := func(name string) bool { return builtins[name].readsFile && strings.Contains(text, name+"(") }
	return slices.ContainsFunc(slices.Collect(maps.Keys(builtins)), isCalled)
}
