package atlantis

import (
	"io"
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"driftbot/internal/system/proc"
)

// This file works out the words of a workflow's commands, as far as that can be done without running any.

func (s *shell) variables() map[string]string {
	all := maps.Clone(s.given)
	maps.Copy(all, s.exported)
	maps.Copy(all, s.local)
	return all
}

// expand fails for words that only the server can work out.
func (s *shell) expand(words ...*syntax.Word) ([]string, error) {
	if !s.knowsAll(words...) {
		return nil, errComputed
	}
	fields, err := expand.Fields(s.expansion(), words...)
	if err != nil || slices.ContainsFunc(fields, func(field string) bool { return strings.Contains(field, unknownValue) }) {
		return nil, errComputed
	}
	return fields, nil
}

// literal expands one word without splitting it.
func (s *shell) literal(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	text, err := expand.Literal(s.expansion(), word)
	if err != nil || !s.knowsAll(word) || strings.Contains(text, unknownValue) {
		return unknownValue
	}
	return text
}

// knowsAll reports whether every variable in the words has a known value. The server may set one that no step does.
func (s *shell) knowsAll(words ...*syntax.Word) bool {
	variables := s.variables()
	knows := true
	for _, word := range words {
		syntax.Walk(word, func(node syntax.Node) bool {
			if parameter, isParameter := node.(*syntax.ParamExp); isParameter && parameter.Param != nil {
				value, isSet := variables[parameter.Param.Value]
				knows = knows && isSet && !strings.Contains(value, unknownValue)
			}
			return true
		})
	}
	return knows
}

func (s *shell) expansion() *expand.Config {
	return &expand.Config{Env: expand.ListEnviron(proc.Entries(s.variables())...), CmdSubst: func(out io.Writer, inner *syntax.CmdSubst) error {
		_, err := io.WriteString(out, s.printed(inner.Stmts))
		return err
	}}
}

// printed knows what a lone echo or printf prints, and that sed or tr makes nothing of an empty input, such as $COMMENT_ARGS.
func (s *shell) printed(statements []*syntax.Stmt) string {
	if len(statements) != 1 {
		return unknownValue
	}
	switch command := statements[0].Cmd.(type) {
	case *syntax.CallExpr:
		words, err := s.expand(command.Args...)
		switch {
		case err != nil || len(words) == 0:
		case words[0] == "echo" && (len(words) == 1 || !strings.HasPrefix(words[1], "-")):
			return strings.Join(words[1:], " ")
		case words[0] == "printf" && len(words) > 1 && words[1] == "%s":
			return strings.Join(words[2:], "")
		}
	case *syntax.BinaryCmd:
		filter, _ := command.Y.Cmd.(*syntax.CallExpr)
		isFilter := filter != nil && len(filter.Args) > 0 && slices.Contains([]string{"sed", "tr"}, filter.Args[0].Lit())
		if command.Op == syntax.Pipe && isFilter && s.printed([]*syntax.Stmt{command.X}) == "" {
			return ""
		}
	}
	return unknownValue
}

// split reads a line of arguments.
func (s *shell) split(line string) ([]string, error) {
	var words []*syntax.Word
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(line)) {
		if err != nil {
			return nil, errSyntax
		}
		words = append(words, word)
	}
	return s.expand(words...)
}

// extraArguments reads those of a built-in step, where one entry may be a flag with its value, or a value with spaces.
func (s *shell) extraArguments(listed []string) (arguments []string, err error) {
	for _, entry := range listed {
		words, err := s.split(entry)
		if err != nil {
			return nil, err
		}
		if !strings.HasPrefix(entry, "-") && len(words) > 1 {
			words = []string{strings.Join(words, " ")}
		}
		arguments = append(arguments, words...)
	}
	return arguments, nil
}
