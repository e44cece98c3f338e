package atlantis

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"driftbot/internal/system/paths"
	"driftbot/internal/text/lazy"
)

// This file reads the shell commands of a workflow. Only those that are listed here pass.

// A shell is that of one step.
type shell struct {
	*workflow
	// exported is the environment, and local has the variables that only the shell sees.
	exported, local map[string]string
	// unsure means that a command may not run, or runs in a shell of its own, so that only one with no effect passes.
	unsure bool
}

func (w *workflow) newShell() *shell {
	return &shell{workflow: w, exported: maps.Clone(w.env), local: map[string]string{}}
}

var (
	errComputed   = errors.New("computes an argument")
	errPlansTwice = errors.New("plans twice")
	errSyntax     = errors.New("has a command that driftbot cannot follow")
)

// run follows a script, and returns what it prints or unknownValue.
func (s *shell) run(script string) (string, error) {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return "", errSyntax
	}
	err = s.statements(file.Stmts)
	return s.printed(file.Stmts), err
}

// perhaps returns the shell for commands that may not run.
func (s *shell) perhaps() *shell {
	inner := *s
	inner.unsure = true
	return &inner
}

func (s *shell) statements(statements []*syntax.Stmt) error {
	for _, statement := range statements {
		if err := s.statement(statement); err != nil {
			return err
		}
	}
	return nil
}

func (s *shell) statement(statement *syntax.Stmt) error {
	if s.planned { // the rest can only report on the plan
		var text strings.Builder
		if syntax.NewPrinter().Print(&text, statement) != nil || plansAgain(text.String()) {
			return errPlansTwice
		}
		return nil
	}
	err := s.substitutions(statement)
	if err == nil {
		err = s.command(statement.Cmd)
	}
	if err == nil && !s.planned && slices.ContainsFunc(statement.Redirs, s.writesFile) {
		return errors.New("writes a file")
	}
	return err
}

// substitutions checks the commands that run inside a statement's words.
func (s *shell) substitutions(statement *syntax.Stmt) (err error) {
	syntax.Walk(statement, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			return node == statement
		case *syntax.CmdSubst:
			if err == nil {
				err = s.perhaps().statements(node.Stmts)
			}
		case *syntax.ProcSubst:
			err = errSyntax
		}
		return true
	})
	return err
}

var scratchFile = lazy.Match(`^(/dev/(null|stdout|stderr)|\d|` + planFile + `\S*)$`)

func (s *shell) writesFile(redirect *syntax.Redirect) bool {
	words, err := s.expand(redirect.Word)
	return redirect.Op != syntax.RdrIn && (err != nil || len(words) != 1 || !scratchFile(words[0]))
}

func (s *shell) command(command syntax.Command) error {
	switch command := command.(type) {
	case *syntax.CallExpr:
		return s.call(command)
	case *syntax.BinaryCmd:
		if err := s.statement(command.X); err != nil {
			return err
		}
		if command.Op == syntax.AndStmt && !isTest(command.X) {
			return s.statement(command.Y)
		}
		return s.perhaps().statement(command.Y)
	case *syntax.Block:
		return s.statements(command.Stmts)
	case *syntax.IfClause:
		return s.branches(command)
	case *syntax.DeclClause:
		if command.Variant.Value == "export" && !s.unsure {
			return s.assign(s.exported, command.Args)
		}
	}
	return errSyntax
}

func (s *shell) branches(clause *syntax.IfClause) error {
	if clause == nil {
		return nil
	}
	switch holds, isKnown := s.decide(clause.Cond); {
	case !isKnown:
		if err := s.perhaps().statements(slices.Concat(clause.Cond, clause.Then)); err != nil {
			return err
		}
		return s.perhaps().branches(clause.Else)
	case holds:
		return s.statements(clause.Then)
	}
	return s.branches(clause.Else)
}

// decide knows two conditions: the empty one of an `else`, and whether a file of the repository exists.
func (s *shell) decide(condition []*syntax.Stmt) (holds, isKnown bool) {
	if len(condition) != 1 {
		return true, len(condition) == 0
	}
	call, isCall := condition[0].Cmd.(*syntax.CallExpr)
	if !isCall {
		return false, false
	}
	words, _ := s.expand(call.Args...)
	match := fileTest().FindStringSubmatch(strings.Join(words, " "))
	if match == nil || len(s.settings.VarFiles) > 0 { // a copy may have made it
		return false, false
	}
	return paths.Exists(filepath.Join(s.dir, match[1])) != condition[0].Negated, true
}

var fileTest = lazy.Regexp(`^(?:\[|test) -[ef] ((?:\./)?\w[\w./-]*)(?: ])?$`)

// isTest reports whether the statement may fail in a workflow that goes on.
func isTest(statement *syntax.Stmt) bool {
	switch command := statement.Cmd.(type) {
	case *syntax.BinaryCmd:
		return isTest(command.X) || isTest(command.Y)
	case *syntax.CallExpr:
		return statement.Negated || len(command.Args) > 0 && slices.Contains([]string{"[", "test", "grep", "ls", "which", "false"}, command.Args[0].Lit())
	}
	return false
}

func (s *shell) assign(into map[string]string, assignments []*syntax.Assign) error {
	for _, assignment := range assignments {
		if assignment.Name == nil || assignment.Append || assignment.Array != nil {
			return errSyntax
		}
		name := assignment.Name.Value
		value, isSet := s.variables()[name]
		if !assignment.Naked {
			value = s.literal(assignment.Value)
			isSet = true
		}
		if isSet {
			delete(s.local, name)
			into[name] = value
		}
	}
	return nil
}

var (
	// onlyReports matches the programs that change no file and no setting, unless one of the changingFlags says so.
	onlyReports = lazy.Match(`^(:|\[|cat|checkov|conftest|cut|date|echo|exit|false|grep|head|id|infracost|jq|ls|printenv|` +
		`printf|pwd|sleep|tail|terrascan|test|tflint|tfmask|tfsec|tr|trivy|true|uname|wc|which|whoami|basename|dirname)$`)
	changingFlags = lazy.Match(`^(--fix|-v)$`)
	shellOption   = regexp.MustCompile(`^([-+][euxvo]+|pipefail)$`)
	toolsOwnFile  = regexp.MustCompile(`^(-[rRf]+|(\./)?\.(terraform|terragrunt-cache)(/[\w*][\w*./-]*|/)?|` + planFile + `\S*)$`)
	substitution  = regexp.MustCompile(`^s/[^/]*/[^/]*/g?$`)
	toolName      = lazy.Match(`^(terraform|tofu|terragrunt)[-_]?v?[\d.]*$`)
)

func (s *shell) call(call *syntax.CallExpr) error {
	if len(call.Args) == 0 {
		return s.assignLocally(call.Assigns)
	}
	program := s.literal(call.Args[0])
	arguments, err := s.expand(call.Args[1:]...)
	all := func(pattern *regexp.Regexp) bool {
		isOther := func(word string) bool { return !pattern.MatchString(word) || strings.Contains(word, "..") }
		return err == nil && !slices.ContainsFunc(arguments, isOther)
	}
	changes := func(word *syntax.Word) bool { return changingFlags(word.Lit()) && program != "grep" }
	switch {
	case onlyReports(program) && !slices.ContainsFunc(call.Args, changes):
	case program == "set" && all(shellOption), program == "rm" && all(toolsOwnFile):
	case program == "sed" && len(arguments) == 1 && all(substitution):
	case program == "env" && len(call.Args) == 1, program == "cd" && err == nil && len(arguments) == 1 && path.Clean(arguments[0]) == ".":
	case program == "cp" && err == nil && len(arguments) == 2 && !s.unsure && s.copyVariables(arguments[0], arguments[1]):
	case program == unknownValue:
		return errSyntax
	case !toolName(path.Base(program)) || strings.Contains(program, "/") && !path.IsAbs(program):
		return fmt.Errorf("runs %s", program)
	case err != nil:
		return err
	default:
		env := maps.Clone(s.exported)
		if err := s.assign(env, call.Assigns); err != nil {
			return err
		}
		return s.tool(program, arguments, env)
	}
	return nil
}

// assignLocally changes the environment too, for a name that may be in it.
func (s *shell) assignLocally(assignments []*syntax.Assign) error {
	for _, assignment := range assignments {
		into := s.local
		if _, isExported := s.exported[assignment.Name.Value]; isExported || choosesPrograms(assignment.Name.Value) {
			into = s.exported
		}
		if err := s.assign(into, []*syntax.Assign{assignment}); err != nil {
			return err
		}
		if s.unsure {
			into[assignment.Name.Value] = unknownValue
		}
	}
	return nil
}

var onlyLooks = lazy.Match(`^(-?-?version|-v|fmt|validate|show|get|output|hclfmt|workspace (list|show))( |$)`)

func (s *shell) tool(program string, arguments []string, env map[string]string) error {
	arguments = slices.DeleteFunc(arguments, func(word string) bool { return word == "-chdir=." || harmlessFlag(word) })
	if strings.Contains(program, "terragrunt") && len(arguments) > 0 && arguments[0] == "run" {
		arguments = arguments[1:]
	}
	line := strings.Join(arguments, " ")
	command, _, _ := strings.Cut(line, " ")
	switch {
	case onlyLooks(line):
		return nil
	case strings.HasPrefix(line, "workspace select "), strings.HasPrefix(line, "workspace new "):
		name := arguments[len(arguments)-1]
		if s.unsure && name != s.selected {
			return errSyntax
		}
		s.selected = name
		return nil
	case s.unsure:
		return errSyntax
	case strings.Contains(program, "terragrunt") != s.isUnit:
		return fmt.Errorf("runs %s there", program)
	case command == "init":
		return s.init(arguments[1:], env)
	case command == "plan":
		return s.plan(arguments[1:], env)
	}
	command, _, _ = strings.Cut(command, "=")
	return fmt.Errorf("runs %s %s", program, command)
}
