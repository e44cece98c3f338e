package code

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// This file notes the code, and the files that it reads, that no commit vouches for: what is generated, decrypted or built.

type uncommitted struct {
	// code has the text of those source files, and read the hashes of those that each call of a module reads.
	code map[string][]byte
	read map[callSite][]string
}

type callSite struct {
	module string
	at     hcl.Range
}

// NoteUncommitted has Sources list those too. It has to be called while the files are there.
func (t *Tree) NoteUncommitted(e *Evaluation, isCommitted func(File) bool) {
	t.uncommitted = uncommitted{code: map[string][]byte{}, read: map[callSite][]string{}}
	for key, module := range t.Modules {
		for _, file := range module.Files {
			if !isCommitted(file) {
				t.uncommitted.code[file.Path] = file.Text
			}
		}
		for _, call := range callsAmong(module.nodes()) {
			if builtins[call.Name].readsFile && len(call.Args) > 0 {
				t.uncommitted.read[callSite{key, call.Range()}] = e.moduleScope(key).uncommittedAt(call.Args[0], isCommitted)
			}
		}
	}
}

func (s *Scope) uncommittedAt(path hcl.Expression, isCommitted func(File) bool) []string {
	text := s.text(path)
	// Any file beside the code could be meant then, and each checkout has other such files.
	if known, _, hasGap := strings.Cut(text, gap); hasGap && (known == "" || filepath.Dir(s.locate(known+"x")) == s.module.Dir) {
		return nil
	}
	var hashes []string
	for _, name := range s.filesNamed(text) {
		if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
			continue
		}
		content, _ := os.ReadFile(name) // the plan has read it
		if !isCommitted(File{Path: name, Text: content}) {
			hashes = append(hashes, fmt.Sprintf("%x", sha256.Sum256(content)))
		}
	}
	return hashes
}

// in returns what an expression has of those.
func (u uncommitted) in(module string, expr hcl.Expression) []string {
	var texts []string
	if text, found := u.code[expr.Range().Filename]; found {
		texts = append(texts, string(expr.Range().SliceBytes(text)))
	}
	for _, call := range callsAmong(nodesIn(expr)) {
		texts = append(texts, u.read[callSite{module, call.Range()}]...)
	}
	return texts
}
