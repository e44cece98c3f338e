package code

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"driftbot/internal/system/paths"
)

// This file bounds what an apply can read. It lists what is known to read and run nothing, and doubts all else.

var (
	// harmlessProviders start no program of the repository's, but through startingNames.
	harmlessProviders = strings.Fields(`archive auth0 aws awscc azapi azuread azurerm cloudflare cloudinit consul datadog digitalocean dns
		github gitlab google grafana hcloud helm http keycloak kubectl kubernetes local mysql nomad null okta pagerduty postgresql random
		tailscale template terraform tfe time tls vault`)
	startingNames = []string{"exec", "postrender", "local_command"}
	// harmlessUnitBlocks are Terragrunt's that run nothing, with the blocks in them.
	harmlessUnitBlocks = strings.Fields(`dependencies dependency errors exclude extra_arguments feature generate ignore include locals
		remote_state retry terraform`)
)

// Command names something in the code that may run a command whatever the plan changes, or returns "".
func (e *Evaluation) Command() string {
	var found []string
	for _, s := range e.scopes() {
		if len(s.module.nativeBodies()) < len(s.module.Files) || s.module.Broken {
			found = append(found, "code that is not in HCL")
		}
		for _, node := range s.module.nodes() {
			found = append(found, s.commandIn(node)...)
		}
	}
	if e.unsure {
		found = append(found, "a Terragrunt file whose path is computed")
	}
	return pie.Min(found)
}

func (s *Scope) commandIn(node hclsyntax.Node) []string {
	var name string
	switch n := node.(type) {
	case *hclsyntax.FunctionCallExpr:
		if _, isKnown := builtins[n.Name]; !isKnown && !strings.HasPrefix(n.Name, "provider::") {
			return []string{"`" + n.Name + "`"}
		}
	case *hclsyntax.ObjectConsKeyExpr:
		name = hcl.ExprAsKeyword(n.Wrapped)
	case *hclsyntax.Attribute:
		name = n.Name
	case *hclsyntax.Block:
		name = n.Type
		if s.unitDir != "" && !slices.Contains(harmlessUnitBlocks, name) {
			return []string{"`" + name + "`"}
		}
		if len(n.Labels) > 0 && slices.Contains([]string{"resource", "data", "ephemeral", "dynamic"}, n.Type) {
			name = n.Labels[0]
			if provider, _, _ := strings.Cut(name, "_"); n.Type != "dynamic" && !slices.Contains(harmlessProviders, provider) {
				return []string{"the provider `" + provider + "`"}
			}
		}
	}
	if slices.Contains(startingNames, name) {
		return []string{"`" + name + "`"}
	}
	return nil
}

// scopes has each of Terragrunt's files, and each call of a module.
func (e *Evaluation) scopes() []*Scope { return slices.Concat(e.configs, e.moduleScopes()) }

// Named lists the files and folders that the code, or one of the texts, may name. What cannot be worked out is the whole repository.
func (e *Evaluation) Named(texts []string) []string {
	var places []string
	for _, s := range e.scopes() {
		places = append(places, s.namedIn(s.module.nodes(), true)...)
	}
	root := e.moduleScope("")
	for _, text := range texts {
		places = append(places, root.mentioned(text)...)
	}
	return places
}

func (s *Scope) namedIn(nodes []hclsyntax.Node, followsTemplates bool) []string {
	var places []string
	for _, node := range nodes {
		switch n := node.(type) {
		case *hclsyntax.TemplateExpr:
			if text := s.text(n); !s.module.calls(text) {
				places = append(places, s.mentioned(text)...)
			}
		case *hclsyntax.FunctionCallExpr:
			if builtins[n.Name].readsFile {
				places = append(places, s.readBy(n, followsTemplates)...)
			}
		}
	}
	return places
}

func (m *Module) calls(source string) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(m.Calls)), func(call Call) bool { return call.Source == source })
}

func (s *Scope) readBy(call *hclsyntax.FunctionCallExpr, followsTemplates bool) []string {
	var path string
	switch {
	case call.Name == "find_in_parent_folders", len(call.Args) == 0:
		path = s.text(call)
	case call.Name == "fileset" && len(call.Args) > 1 && strings.Contains(s.text(call.Args[1]), ".."):
		path = gap
	default:
		path = s.text(call.Args[0])
	}
	places := s.placesOf(path)
	if call.Name != "templatefile" {
		return places
	}
	template := readTemplate(s.locate(path))
	if template == nil || !followsTemplates || strings.Contains(path, gap) {
		return append(places, s.given.Root)
	}
	return append(places, s.namedIn(nodesIn(template), false)...)
}

var (
	pathWord = regexp.MustCompile(`[^\s"'=,;:]+`)
	stepUp   = regexp.MustCompile(`(^|/)\.\.(/|$)`)
)

// mentioned returns the places that a text which need not be a path leads to.
func (s *Scope) mentioned(text string) []string {
	var places []string
	words := pathWord.FindAllString(text, -1)
	if len(words) > 1 && !strings.Contains(text, "\n") { // a path with a space in it
		words = append(words, text)
	}
	for _, word := range words {
		known, _, _ := strings.Cut(word, gap)
		switch {
		case stepUp.MatchString(word):
		case filepath.IsAbs(known) && paths.Inside(known, s.given.Root):
		case known == "" || word != text && !strings.Contains(word, "/"), filepath.IsAbs(known), !paths.Exists(s.locate(known)):
			continue
		}
		places = append(places, s.placesOf(word)...)
	}
	return places
}

// placesOf returns what a path may mean: with a part that is unknown, the whole folder before that.
func (s *Scope) placesOf(path string) []string {
	known, rest, hasGap := strings.Cut(path, gap)
	switch {
	case !hasGap:
	case known == "", stepUp.MatchString(rest):
		return []string{s.given.Root}
	default:
		known, _ = filepath.Split(known)
	}
	return pie.Map(s.bases(), func(base string) string { return paths.From(base, known) })
}

// DestroyCommands reports whether a `removed` block has a provisioner. No plan says when one runs.
func (t *Tree) DestroyCommands() bool {
	for _, module := range t.Distinct() {
		for _, block := range module.blocks("removed") {
			if len(blocksIn(block.Body, "provisioner", "type")) > 0 {
				return true
			}
		}
	}
	return false
}

// RemovalProvisioners lists the kinds that a `removed` block runs for the resource at this address, which has no instance keys.
func (t *Tree) RemovalProvisioners(address string) (kinds []string) {
	for _, module := range t.Distinct() {
		for _, block := range module.blocks("removed") {
			from := attribute(block.Body, "from")
			if from == nil {
				continue
			}
			traversal, _ := hcl.AbsTraversalForExpr(from) // the tool refuses anything else
			if !strings.HasSuffix("."+address, "."+string(hclwrite.TokensForTraversal(traversal).Bytes())) {
				continue
			}
			for _, provisioner := range blocksIn(block.Body, "provisioner", "type") {
				kinds = append(kinds, provisioner.Labels[0])
			}
		}
	}
	return kinds
}

// UnitSource returns the folder of a unit's module if that is a local one. downloads means that it may be another.
func (e *Evaluation) UnitSource() (dir string, downloads bool) {
	for _, file := range slices.Backward(e.unit) {
		for _, block := range file.blocks("terraform") {
			expr := attribute(block.Body, "source")
			if expr == nil {
				continue
			}
			source := Text(file.Value(expr))
			if filepath.IsAbs(source) || (Call{Source: source}).IsLocal() {
				return paths.From(e.given.Dir, source), false
			}
			return "", true
		}
	}
	return e.given.Dir, e.unsure
}

// GeneratedFiles names those that Terragrunt writes into a unit's module.
func (e *Evaluation) GeneratedFiles() []string {
	var names []string
	for _, file := range e.configs {
		for _, block := range file.blocks("generate") {
			names = append(names, file.text(attribute(block.Body, "path")))
		}
		for _, block := range file.blocks("remote_state") {
			settings, _ := toData(file.Value(attribute(block.Body, "generate"))).(map[string]any)
			if path, isSet := settings["path"].(string); isSet {
				names = append(names, path)
			}
		}
	}
	return names
}

// ReadByUnit lists the files that a unit's own functions read, as far as their paths can be worked out.
func (e *Evaluation) ReadByUnit() []string {
	var places []string
	for _, config := range e.configs {
		for _, call := range callsAmong(config.module.nodes()) {
			if builtins[call.Name].readsFile {
				places = append(places, config.readBy(call, true)...)
			}
		}
	}
	return slices.DeleteFunc(places, func(place string) bool { return !paths.Exists(place) || paths.IsFolder(place) })
}
