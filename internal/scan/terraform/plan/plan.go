// Package plan turns the JSON of an OpenTofu or Terraform plan into a report.
//
// It claims only what the plan, and the code when it is at hand, can show. It
// does no I/O.
package plan

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/scan/terraform/attached"
	"driftbot/internal/scan/terraform/code"
	"driftbot/internal/scan/terraform/rules"
	"driftbot/internal/text/prose"
)

// Source is the code that a plan was made from. Its zero value means that the code is not at hand.
type Source struct {
	Tree *code.Tree
	// Whole is all of the code that could be found, wherever it lies. It gives no item its place or its notes.
	Whole *code.Tree
	// Evaluation, if set, has the variables of Whole, and is asked where values are set.
	Evaluation *code.Evaluation
	// Unit is the Terragrunt unit, if it is one.
	Unit code.Unit
	// Log is nil for a plan that was made elsewhere.
	Log *Log
	// Moved, if set, is where the plan comes from.
	Moved *Moved
	// Root is the repository's absolute path. Files outside it get no link.
	Root string
	// Clusters is what was read of the clusters that the plan is about.
	Clusters Clusters
	// Searched names the providers whose accounts are searched for resources in no code.
	Searched []string
	// Rescan is the command that shows what was found in them, which no plan does.
	Rescan string
	// AboutProvisioners is advice to add to the blind spot that a provisioner is.
	AboutProvisioners prose.Text
	// Keep, if set, is given each resource that goes into the report, with its raw values.
	Keep func(*rules.Resource)
}

// ErrErrored means that the tool gave up partway, and the plan holds only some of the changes.
var ErrErrored = errors.New("planning stopped with an error, so this plan is incomplete; run the plan again to see the error")

// ByTofu tells OpenTofu's plans from Terraform's, as far as a plan shows that.
func (p *Plan) ByTofu() bool {
	for _, change := range slices.Concat(p.Changes[:min(len(p.Changes), 1000)], p.Drift[:min(len(p.Drift), 1000)]) {
		switch {
		case strings.HasPrefix(change.Provider, "registry.opentofu.org/"):
			return true
		case strings.HasPrefix(change.Provider, "registry.terraform.io/"):
			return false
		}
	}
	// OpenTofu began at 1.6 with format 1.2. Terraform has written `complete` since 1.8, and OpenTofu never has.
	return p.Complete == nil && p.FormatVersion >= "1.2" && !strings.HasPrefix(p.TerraformVersion, "1.5.")
}

// CreatesFromNothing reports whether the plan started from no state at all, and would create everything.
func (p *Plan) CreatesFromNothing() bool {
	creates := false
	for _, change := range p.Changes {
		if change.managed() {
			if !slices.Equal(change.Change.Actions, []string{"create"}) && change.Change.Importing == nil {
				return false
			}
			creates = true
		}
	}
	return creates && len(p.Drift) == 0
}

// MakesOrDestroys reports whether the plan does either to one of the addresses.
func (p *Plan) MakesOrDestroys(addresses []string) bool {
	for _, change := range p.Changes {
		actions := change.Change.Actions
		if (slices.Contains(actions, "create") || slices.Contains(actions, "delete")) && slices.Contains(addresses, change.Address) {
			return true
		}
	}
	return false
}

// EachManaged visits the resources in the state, as the plan has read them.
func (p *Plan) EachManaged(visit func(address string, values func() any)) {
	eachInState(&p.PriorState.Values.Root, func(resource *stateResource) {
		if resource.Mode == "managed" && resource.DeposedKey == "" {
			visit(resource.Address, sync.OnceValue(func() any { return value(resource.Values) }))
		}
	})
}

// WouldStore reports whether applying would put the text into a resource or an output.
func (p *Plan) WouldStore(text string) bool {
	holds := func(c change) bool { return bytes.Contains(c.After, []byte(text)) }
	return slices.ContainsFunc(p.Changes, func(c resourceChange) bool { return c.managed() && holds(c.Change) }) ||
		slices.ContainsFunc(slices.Collect(maps.Values(p.Outputs)), holds)
}

// reader holds the indexes that one plan's reading needs.
type reader struct {
	plan   *Plan
	source Source
	out    *assess.Builder
	// beyondCode means that something in the report has another cause than the code.
	beyondCode  bool
	refreshOnly bool
	inCluster   bool     // some resource is a Kubernetes object or a release
	minutes     []string // just before the plan
	account     string   // the one that most of the stack is in
	attached    *attached.Stack
	fights      map[string]*fight // by address
	own         *ownCode
	related     *related // made on first use
	// alongside is what else applying may change, and so what a decision about any item covers.
	alongside []string

	drift      map[string]*resourceChange    // by address
	state      map[string]*stateResource     // by address
	configured map[string]*configuration     // by declared address
	changing   map[string][]*resourceChange  // by declared address
	invokes    map[string][]string           // by address
	dependents map[string][]string           // by declared address; made on first use
	renames    map[*resourceChange][2]string // from, to
	// keyedBySecrets is by declared address, and leaving by address. Both are made on first use.
	keyedBySecrets, leaving map[string]bool
	places                  map[string]string      // what may be shown of each account and region, which a plan repeats
	kinds                   map[string]string      // by type; filled as they are needed
	causes                  map[string]drift.Cause // by declared address; filled as they are needed
	// inputs, instances and clock are for what a change does not show, and are made on first use.
	inputs    map[string][]string
	instances map[string][]raw
	clock     *bool
	// names and declaredInState are by declared address, and are made on first use.
	names           map[string]map[string]string
	declaredInState map[string][]*stateResource
	// So are destination and removalsRun, which means that a `removed` block has a provisioner.
	destination *destination
	removalsRun *bool
}

// Evidence is a plan with its code.
type Evidence struct {
	*Plan
	Source Source
}

// Describe adds what the plan shows to the report. It returns ErrErrored, after adding what there is, for a plan that failed.
func (e Evidence) Describe(out *assess.Builder) error {
	out.SpareAddresses() // only an instance's key is data
	p := e.Plan
	r := newReader(p, e.Source, out)
	accounts := r.liveAccounts()
	if err := r.checkAccount(accounts); err != nil {
		return err
	}
	r.account = accounts.commonest()
	r.indexAttached()
	r.findFights()
	r.findRenames()
	if e.Source.Moved != nil {
		r.alongside = r.announce(e.Source.Moved)
		r.addActual(e.Source.Moved)
	}
	expected := 0
	for _, instances := range r.changing {
		expected += len(instances)
	}
	out.Expect(expected)
	planned := make(map[string]bool, len(r.drift))
	var notUnderstood error
	var unread []string
	for i := range p.Changes {
		change := &p.Changes[i]
		if !change.managed() {
			continue
		}
		if r.drift[change.Address] != nil {
			planned[change.Address] = true
		}
		if r.isFalselyGone(change) {
			unread = append(unread, r.shown(change.Address))
		} else if err := r.addResource(change); err != nil {
			out.NotChecked(r.shown(change.Address), "This driftbot does not know what the plan would do to it.")
			notUnderstood = cmp.Or(notUnderstood, err)
		}
	}
	for i := range p.Drift {
		switch change := &p.Drift[i]; {
		case !change.managed(), planned[change.Address]:
		case r.refreshOnly:
			r.addRefreshed(change)
		default:
			r.addObserved(change, nil)
		}
	}
	r.addOutputs()
	r.addChecks()
	r.addBlindSpots()
	if err := r.addClusters(); err != nil {
		return err
	}
	if len(unread) > 0 {
		return fmt.Errorf("the helm provider could not read %s, and would install it again though it exists; check that provider's connection and role", unread[0])
	}

	if p.Errored {
		return ErrErrored
	}
	r.addExtent()
	r.addFates()
	return notUnderstood
}

func (r *reader) add(resource *rules.Resource) {
	resource.HoldsSecrets = rules.HoldsSecrets(resource.Type)
	if resource.HoldsSecrets {
		resource.Leaves = wholePayloads(&resource.Subject)
	}
	resource.ListsDefaults = true
	resource.Telling = resource.Decides
	resource.Account = r.account
	if !resource.Observed {
		resource.Covers = append(resource.Covers, r.alongside...)
	}
	resource.Stack = r
	resource.Item.Object = r.objectOf(&resource.Subject, resource.Real())
	resource.KnownAs = cmp.Or(resource.KnownAs, r.knownAs(&resource.Subject, resource.Real()))
	resource.Item.Detail = cmp.Or(resource.Item.Detail, r.tiedBy(&resource.Subject))
	if !r.out.Add(resource) {
		return
	}
	if r.source.Keep != nil {
		r.source.Keep(resource)
	}
	r.beyondCode = r.beyondCode || resource.Observed || resource.Item.Cause != drift.Code
	if steps := &r.out.Context.Reproduce; resource.Item.Within != "" && !slices.Contains(*steps, r.source.Rescan) {
		*steps = append(*steps, r.source.Rescan)
	}
}

func newReader(p *Plan, source Source, out *assess.Builder) *reader {
	r := &reader{
		plan: p, source: source, out: out, minutes: recentMinutes(p.Timestamp.Time),
		drift: map[string]*resourceChange{}, state: map[string]*stateResource{}, configured: map[string]*configuration{},
		changing: map[string][]*resourceChange{}, invokes: map[string][]string{}, causes: map[string]drift.Cause{},
		inputs: map[string][]string{}, kinds: map[string]string{},
	}
	for i := range p.Drift {
		if p.Drift[i].Deposed == "" {
			r.drift[p.Drift[i].Address] = &p.Drift[i]
		}
	}
	for i := range p.Changes {
		if change := &p.Changes[i]; change.managed() && !slices.Equal(change.Change.Actions, []string{"no-op"}) {
			r.changing[declared(change.Address)] = append(r.changing[declared(change.Address)], change)
		}
	}
	for _, invoked := range p.Invocations {
		r.invokes[invoked.Trigger.Resource] = append(r.invokes[invoked.Trigger.Resource], declared(invoked.Address))
	}
	eachInState(&p.PriorState.Values.Root, func(resource *stateResource) {
		if resource.DeposedKey == "" {
			r.state[resource.Address] = resource
		}
	})
	r.indexConfiguration("", p.rootModule(), true)
	r.refreshOnly = r.isRefreshOnly()
	return r
}

func eachInState(module *stateModule, visit func(*stateResource)) {
	for i := range module.Resources {
		visit(&module.Resources[i])
	}
	for i := range module.Children {
		eachInState(&module.Children[i], visit)
	}
}

// actionOf returns "" for a resource that is no item. An action that it does
// not know is an error, since leaving it out could call a stack clean.
func actionOf(c *resourceChange) (drift.Action, error) {
	switch actions := strings.Join(c.Change.Actions, ","); actions {
	case "create", "update", "delete", "forget":
		return drift.Action(actions), nil
	case "delete,create", "create,delete", "forget,create", "create,forget":
		return drift.Replace, nil
	case "no-op", "read":
		switch {
		case c.Change.Importing != nil:
			return drift.Import, nil
		case c.PreviousAddress != "" && c.PreviousAddress != c.Address:
			return drift.Move, nil
		}
		return "", nil
	default:
		return "", fmt.Errorf("the plan has the action %q for %s, which this driftbot does not know; upgrade driftbot", actions, declared(c.Address))
	}
}

func (r *reader) declarationOf(address string) *code.Declaration {
	return r.source.Tree.Find(split(declared(address)))
}

// locate gives an item its file and line, and returns its declaration if the code is at hand.
// For what was downloaded, those are of the module call or the unit that asks for it.
func (r *reader) locate(item *drift.Item, address string) *code.Declaration {
	modules, local := split(declared(address))
	declaration := r.source.Tree.Find(modules, local)
	call, isDownloaded := r.source.Tree.Download(modules)
	var file string
	var line int
	switch unit := r.source.Unit; {
	case isDownloaded:
		file, line = call.File, call.Line
	case declaration != nil:
		file, line = declaration.File, declaration.Line
	case unit.Standalone && unit.Source == "":
		file, line = unit.File.Path, unit.Line
	default:
		return nil
	}
	if name := r.ownName(file); name != "" {
		item.File, item.Line = name, line
	}
	return declaration
}
