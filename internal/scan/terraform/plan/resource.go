package plan

import (
	"slices"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
	"driftbot/internal/hazard/network"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/rules"
	"driftbot/internal/text/lazy"
)

// resource is one planned change with its values parsed.
type resource struct {
	*resourceChange
	action             drift.Action
	before, after      any
	sensitive, unknown any
	leaves             []diff.Leaf
	expression         func(diff.Path) expression
	declaration        *code.Declaration
}

func (r *reader) compare(c *resourceChange, action drift.Action) *resource {
	address := declared(c.Address)
	res := &resource{
		resourceChange: c, action: action, before: value(c.Change.Before), after: value(c.Change.After),
		sensitive: sensitivity(c, r.drift[c.Address]), unknown: mask(c.Change.AfterUnknown),
		expression: r.configured[address].expression, declaration: r.source.Tree.Find(split(address)),
	}
	if action != drift.Create && action != drift.Update && action != drift.Replace {
		return res
	}
	forcing := replacePaths(c)
	all := diff.Compare(diff.Input{Before: res.before, After: res.after, Sensitive: res.sensitive, Unknown: res.unknown, Blocks: action == drift.Update})
	all = withoutRepeats(withoutMovedTags(all, res.after))
	for _, leaf := range all {
		leaf.ForcesReplacement = forcing.touches(leaf.Path)
		if !res.isSideEffect(leaf) {
			res.leaves = append(res.leaves, leaf)
		}
	}
	if len(res.leaves) == 0 && action == drift.Update {
		res.leaves = all // side effects are all there is to show
	}
	if action != drift.Create {
		r.explain(res)
		r.addValuesByHand(res)
	}
	for i := range res.leaves {
		leaf := &res.leaves[i]
		r.withoutTime(leaf, func() bool {
			modules, local := split(address)
			return r.source.Whole.ReadsClock(modules, local, leaf.Path.Names())
		})
	}
	return res
}

// isSideEffect reports whether a difference only follows from the change: a new ID, a default to be filled in.
func (res *resource) isSideEffect(leaf diff.Leaf) bool {
	switch {
	case leaf.Kind == drift.Computed:
		dynamic := res.declaration != nil && len(leaf.Path) > 0 && res.declaration.HasDynamic(leaf.Path[0].Key) && res.action == drift.Update
		return !res.expression(leaf.Path).set && !dynamic && !leaf.ForcesReplacement
	case res.action == drift.Update:
		return isRespelled(leaf)
	}
	return diff.IsZero(leaf.Before) && diff.IsZero(leaf.After) && leaf.After == nil
}

// isRespelled finds what differs only because a provider plans a firewall's rules as the code writes them, once any of them changes.
func isRespelled(leaf diff.Leaf) bool {
	if !leaf.Path.Has("ingress", "egress") || leaf.Within[diff.Was] == nil || leaf.Within[diff.WillBe] == nil {
		return false
	}
	if leaf.Path.Name() == "protocol" {
		return network.ProtocolName(diff.Text(leaf.Before)) == network.ProtocolName(diff.Text(leaf.After))
	}
	return leaf.After == nil && diff.IsZero(leaf.Before)
}

// replacePaths indexes the attributes that force the resource's replacement.
func replacePaths(c *resourceChange) leafIndex {
	var forcing []diff.Leaf
	for _, steps := range c.Change.ReplacePaths {
		var path diff.Path
		for _, step := range steps {
			if key, isKey := step.(string); isKey {
				path = append(path, diff.Key(key))
			}
		}
		if len(path) > 0 {
			forcing = append(forcing, diff.Leaf{Path: path})
		}
	}
	return indexLeaves(forcing)
}

func (r *reader) addResource(c *resourceChange) error {
	action, err := actionOf(c)
	if err != nil {
		return err
	}
	recorded := r.drift[c.Address]
	if action == "" {
		r.addObserved(c, nil)
		return nil
	}

	res := r.compare(c, action)
	s := &rules.Resource{
		Subject: hazard.Subject{
			Item:   drift.Item{Address: r.shown(c.Address), Family: family(c.Address), Action: action},
			Leaves: res.leaves, Type: typeOf(c.Type, res.after, res.before), Before: res.before, After: res.after, Sensitive: res.sensitive,
		},
		KeepsOld:     slices.Contains(c.Change.Actions, "forget"),
		Tainted:      r.tainted(c),
		Deposed:      c.Deposed != "",
		Invokes:      r.invokes[c.Address],
		Provisioners: r.configured[declared(c.Address)].provisioners(),
		RenamedFrom:  r.shown(r.renames[c][0]),
		RenamedTo:    r.shown(r.renames[c][1]),
		RefersToNew:  func(attributes ...string) bool { return r.refersToNew(res, attributes) },
		Forecasts:    r.forecasts(res),
		Rivals:       r.rivalsOf(c.Address),
		Dependents:   func() []string { return r.dependentsOf(c.Address) },
	}
	s.Item.Cause, s.Item.Detail = r.cause(res)
	if recorded != nil {
		s.Recorded = value(recorded.Change.Before)
	}
	if action == drift.Update && len(res.leaves) > 0 && !slices.ContainsFunc(res.leaves, isOwnSetting) {
		s.Item.Family = providerDefaults[res.leaves[0].Path[0].Key]
	}
	s.Item.CreatesFirst = action == drift.Replace && c.Change.Actions[0] == "create"
	s.Item.Imported = c.Change.Importing != nil && action != drift.Import
	if c.PreviousAddress != c.Address {
		s.Item.PreviousAddress = r.shown(c.PreviousAddress)
	}
	if c.Deposed != "" {
		s.Item.Address += " (deposed)"
	}
	if declaration := r.locate(&s.Item, c.Address); declaration != nil {
		s.PreventDestroy = declaration.PreventDestroy && c.Deposed == ""
		s.Provisioners = declaration.Provisioners
		s.DestroyProvisioners = declaration.DestroyProvisioners
	} else if action == drift.Delete && r.runsWhenDestroyed(c.Address) {
		s.DestroyProvisioners = r.source.Whole.RemovalProvisioners(declared(c.Address))
	}
	r.describeWorkload(&s.Subject, res)
	r.addUnseen(&s.Subject, res)
	r.noteWhoChanged(s, c, diff.Was)
	r.noteUpgrade(s, c)
	r.addSource(s, res)
	r.add(s)

	if action == drift.Update || action == drift.Move {
		r.addObserved(c, res.leaves)
	}
	return nil
}

func typeOf(resourceType string, sides ...any) string {
	if resourceType == "aws_ssm_parameter" && slices.ContainsFunc(sides, func(side any) bool { return diff.Get(side, "type") == "SecureString" }) {
		return "aws_ssm_secure_parameter"
	}
	return rules.TypeOf(resourceType, sides...)
}

// describeWorkload records the names by which people know a Kubernetes object or a service.
func (r *reader) describeWorkload(s *hazard.Subject, res *resource) {
	metadata := func(key string) string {
		for _, keys := range [][]string{{key}, {"metadata", "0", key}, {"manifest", "metadata", key}} {
			name, marks := diff.Text(diff.Get(res.after, keys...)), res.sensitive
			for i := 0; i < len(keys) && marks != true; i++ {
				marks = diff.Get(marks, keys[i])
			}
			if marks != true && r.shownName(name) != "" {
				return name
			}
		}
		return ""
	}
	if rules.IsWorkload(s.Type) {
		s.Item.Workload = metadata("name")
	}
	const mostNamespaces = 20
	report := &r.out.Context
	if strings.HasPrefix(s.Type, "kubernetes_") || s.Type == "helm_release" {
		if namespace := metadata("namespace"); namespace != "" && len(report.Namespaces) < mostNamespaces && !slices.Contains(report.Namespaces, namespace) {
			report.Namespaces = append(report.Namespaces, namespace)
		}
	}
}

var dnsLabel = lazy.Match(`^[a-z0-9][a-z0-9.-]{0,62}$`)
