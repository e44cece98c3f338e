package assess

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
	"driftbot/internal/hazard"
	"driftbot/internal/text/prose"
)

// Builder builds one target's report from raw text and values. Nothing else can reach that report.
type Builder struct {
	// Context is what the report says about the scan.
	Context drift.Context

	report   drift.Report
	toolName prose.Text
	policy   Policy
	ignores  []ignore
	names    names
	signer   signer
	// matched holds the indexes of the ignores that applied to something.
	matched map[int]bool
	// masked counts the items under each address that hides a secret, to keep them apart.
	masked map[string]int
	hosts  hostItems
	causes []string
	clues  map[change][]*drift.Clue

	claims, asked []string
	elsewhere     map[string]bool

	logs         []Log
	questions    []Question
	attributions map[outsideChange]drift.Attribution
}

func newBuilder(heading Heading, policy Policy, redactor *redact.Redactor) *Builder {
	return &Builder{
		Context:  heading.Context,
		report:   drift.Report{Target: heading.Target, Engine: heading.Engine, Commit: heading.Commit},
		toolName: heading.ToolName,
		policy:   policy,
		ignores:  ignoresOf(heading.Target, policy),
		names:    names{redactor: redactor, known: map[string]string{}},
		signer:   newSigner(policy.Key, heading.Target),
		matched:  map[int]bool{},
		masked:   map[string]int{},
		clues:    map[change][]*drift.Clue{},
		hosts:    hostItems{byChange: map[string]*sharedItem{}},
	}
}

// Expect makes room for so many more items. They are large, and a list that grows holds them twice.
func (b *Builder) Expect(items int) { b.report.Items = slices.Grow(b.report.Items, items) }

// Add assesses a finding and reports whether it is in the report, and not ignored.
// One that comes with no cause gets the one that its attributes show. The same change on several hosts becomes one item.
func (b *Builder) Add(finding hazard.Finding) (kept bool) {
	s := finding.Core()
	b.names.maskItem(&s.Item)
	ignores := b.ignoresAbout(s.Item)
	b.tellCallers(s)
	whole := *s
	for _, hosts := range hostsAlike(s.Item.Hosts, ignores) {
		*s = whole
		s.Item.Hosts = hosts
		if b.applyIgnores(finding, ignores) {
			item := b.assess(finding)
			b.ask(item, s, ignores)
			b.add(item, s)
			kept = true
		}
	}
	s.Item.Hosts = whole.Item.Hosts
	return kept
}

func (b *Builder) add(item drift.Item, s *hazard.Subject) {
	if !s.Observed && !redact.IsMasked(item.Address) {
		b.keepClues(&item, s.Clues)
	}
	if len(item.Hosts) > 0 {
		b.hosts.add(item, s)
		return
	}
	if redact.IsMasked(item.Address) {
		id := item.ID()
		b.masked[id]++
		if b.masked[id] > 1 {
			item.Address += fmt.Sprintf(" (%d)", b.masked[id])
		}
	}
	b.keep(item, s.Observed)
}

func (b *Builder) keep(item drift.Item, observed bool) {
	if observed {
		b.report.Observed = append(b.report.Observed, item)
	} else {
		b.report.Items = append(b.report.Items, item)
	}
}

// Judge assesses a part of a finding, and keeps it out of the report.
func (b *Builder) Judge(part hazard.Finding) drift.Item { return b.assess(part) }

func (b *Builder) assess(finding hazard.Finding) drift.Item {
	s := finding.Core()
	s.Item.Cause = cmp.Or(s.Item.Cause, CauseOf(s.Leaves))
	changes, vouched := b.changesOf(s)
	s.Item.Changes = changes
	s.MayShow = b.showable(s)
	s.MayShowIn = func(values, sensitive any) func(string) bool {
		return b.showable(&hazard.Subject{After: values, Sensitive: sensitive})
	}
	s.Taught = b.taught(s)

	item := s.Item
	if item.Detail == "" {
		item.Detail = b.entriesOf(s)
	}
	item.Notes = append(b.names.maskNotes(finding.Notes(b.toolName)), b.ownNotes(s)...)
	item.Risk = cmp.Or(item.Risk, drift.Low)
	for _, note := range item.Notes {
		item.Risk = drift.MaxRisk(item.Risk, note.Risk)
	}
	item.OpensIssue = s.Observed && (item.OpensIssue || slices.ContainsFunc(item.Notes, opensIssue))
	if least := b.policy.OpensFrom; least != "" {
		item.OpensIssue = item.Risk.Rank() >= least.Rank()
	}
	b.sign(&item, s, vouched)
	shortened := item.Action == drift.Create && s.ListsDefaults
	if shortened || slices.ContainsFunc(item.Changes, drift.Change.IsHidden) {
		item.Digest = drift.Hash(pie.Map(item.Changes, drift.Change.Seal)...)
	}
	if len(s.Covers) > 0 {
		item.Digest = drift.Hash(append(drift.SortedSet(pie.Map(s.Covers, b.names.address)), item.Digest)...)
	}
	if shortened {
		telling := tellingPaths(s)
		item.Changes = settingsWorthShowing(withoutOwnName(item), telling)
	}
	item.Object.Name = cmp.Or(b.names.address(s.KnownAs), item.Object.Name)
	return item
}

func opensIssue(note drift.Note) bool {
	return note.Own || note.Risk.Rank() >= drift.Medium.Rank() && note.Rule != hazard.NotJudged
}

// NotChecked records something that the scan cannot see, on any host.
func (b *Builder) NotChecked(what string, why prose.Text) { b.Gap(drift.Gap{What: what, Why: why}) }

// Gap records something that the scan cannot see, and which findings that may hide.
func (b *Builder) Gap(gap drift.Gap) {
	gap.What = b.names.address(gap.What)
	gap.Why = b.names.words(gap.Why)
	gap.Hosts = b.names.hostList(gap.Hosts)
	gap.Besides = drift.SortedSet(pie.Map(gap.Besides, b.names.address))
	b.report.NotChecked = append(b.report.NotChecked, gap)
}

// LookedAt records hosts that were scanned to the end.
func (b *Builder) LookedAt(hosts ...string) {
	b.report.Hosts = append(b.report.Hosts, b.names.hostList(hosts)...)
}

// FailedBecause records a cause of the scan's failure, without the step or the place at which it showed.
func (b *Builder) FailedBecause(cause string) {
	b.causes = append(b.causes, prose.OneLine(b.Text(cause)))
}

// Warn records something that is wrong with how the target is set up.
func (b *Builder) Warn(warning prose.Text) {
	b.report.Warnings = append(b.report.Warnings, b.names.words(warning))
}

// Health records the result of a check that must pass before the issue closes.
func (b *Builder) Health(health drift.Health) {
	health.Detail = b.names.words(health.Detail)
	b.report.Health = append(b.report.Health, health)
}

// Workload records a status. Workloads of one name are ready when all of them are.
func (b *Builder) Workload(status drift.Workload) {
	status.Unready = b.names.words(status.Unready)
	at := slices.IndexFunc(b.report.Workloads, func(known drift.Workload) bool { return known.Name == status.Name })
	if at < 0 {
		b.report.Workloads = append(b.report.Workloads, status)
		return
	}
	b.report.Workloads[at].Unready = cmp.Or(b.report.Workloads[at].Unready, status.Unready)
}

// Incomplete records that a part of the target could not be scanned. varying lists
// the parts of the message that the tool words differently from run to run.
func (b *Builder) Incomplete(message string, varying ...string) {
	b.report.Status = drift.Partial
	message = b.Name(b.MaskSecrets(b.names.redactor.Secrets.WithoutFolders(message)))
	b.report.Error = strings.TrimSpace(b.report.Error + "\n" + message)
	b.report.ErrorVaries = append(b.report.ErrorVaries, pie.Map(varying, b.Text)...)
}

// HasFindings reports whether it has any so far.
func (b *Builder) HasFindings() bool { return b.report.HasFindings() }

// Counted records how much of an account is in code.
func (b *Builder) Counted(counts []drift.Count) { b.report.Counts = counts }

// Catalogs records the exact figures of each group of nodes, and their sum.
func (b *Builder) Catalogs(nodes []drift.Nodes, sum drift.Catalog) {
	for _, group := range nodes {
		group.Names = b.names.hostList(group.Names)
		b.report.Nodes = append(b.report.Nodes, group)
	}
	b.report.Catalog = &sum
}

func (b *Builder) finish(err error) drift.Report {
	for _, shared := range b.hosts.finish() {
		shared.values.into(&shared.item, b.signer.name)
		b.keep(shared.item, shared.observed)
	}
	b.finishRefreshes()
	b.report.Context = b.names.maskContext(b.Context)
	b.report.Judgement = drift.Judgement
	b.report.ShowsAll = b.policy.Values == redact.All
	if b.report.HasFindings() {
		b.report.Key = b.signer.name
	}
	if err != nil {
		b.report.Fail(b.Text(err.Error()))
	}
	b.report.Hosts = drift.SortedSet(b.report.Hosts)
	b.report.ErrorCause = strings.Join(drift.SortedSet(b.causes), "\n")
	b.report.Settle()
	return b.report
}

// CauseOf sums up the attributes' causes. An attribute with no cause of its own follows the others.
func CauseOf(leaves []diff.Leaf) drift.Cause {
	seen := map[drift.Cause]bool{}
	for _, leaf := range leaves {
		seen[leaf.Cause] = true
	}
	if seen[drift.Both] || seen[drift.Outside] && seen[drift.Code] {
		return drift.Both
	}
	for _, cause := range []drift.Cause{drift.Outside, drift.Code, drift.Unknown, drift.Perpetual} {
		if seen[cause] {
			return cause
		}
	}
	return drift.Unknown
}
