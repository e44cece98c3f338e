package stack

import (
	"driftbot/internal/scan/terraform/code"
)

// A Backend is one as it is known before init. Its settings are JSON, or nil where only the tool can tell.
type Backend struct {
	Kind     string
	Settings []byte
}

// BackendOf works out the backend that a tree of modules declares, with the target's settings.
func (s *Stack) BackendOf(tree *code.Tree) Backend {
	evaluation := code.Evaluate(code.Given{Root: s.Target.Root, Dir: s.Dir, Env: s.Target.Env, VarFiles: s.VarFiles}, false)
	evaluation.Use(&code.Tree{Modules: tree.Modules})
	return Backend{Kind: tree.Root().Backend, Settings: evaluation.BackendSettings(s.BackendConfig)}
}
