package rules

import (
	"net/netip"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard"
	"driftbot/internal/hazard/access"
	"driftbot/internal/hazard/catalog"
	"driftbot/internal/hazard/kubernetes"
	"driftbot/internal/hazard/network"
	"driftbot/internal/text/prose"
)

// unjudgedRules run last, and say what the others have not understood.
var unjudgedRules = table{
	{
		Name: hazard.NotJudged, Risk: drift.High, Now: true,
		When:    "nothing understands an outside change to an identity, a grant or a guard against attack",
		Label:   "not judged",
		Text:    "Someone changed {detail} outside {tool}, and no rule knows what that does. **It may now allow more**, so look that up.",
		Applies: func(s *Resource) bool { return s.Edits() && s.keepsOut() && s.Changes(s.isUnjudgedByHand) },
		Detail:  func(s *Resource) prose.Text { return s.Paths(s.isUnjudgedByHand) },
	},
	unjudged(drift.Medium, false, "nothing understands a change to a type that governs identity, policy, protection, traffic or data, or is unknown"),
	unknownAttachment(false, "a policy, role, group or firewall is attached, and the run does not show what that allows"),
	unjudged(drift.Low, false, "nothing understands a newer version or a nearby amount in a type that only configures"),
	unjudged(drift.Medium, true, ""),
	unknownAttachment(true, ""),
	unjudged(drift.Low, true, ""),
	{
		Name: hazard.NotJudged, Risk: drift.Medium,
		Label: "not judged",
		Text:  "Only an empty value comes or goes, and no rule knows what that does here. Read the plan.",
		Applies: func(s *Resource) bool {
			mayMatter := s.known().Governs() || s.isOf(catalog.Configures)
			return s.Is(drift.Update) && len(s.Leaves) == 0 && mayMatter && !reflect.DeepEqual(s.Before, s.After)
		},
	},
	{
		Name: hazard.NotJudged, Risk: drift.Medium, When: "something is created that may grant access or let traffic through, and nothing understands it",
		Label:   "not judged",
		Text:    "No rule knows what this new resource allows or affects. Read its settings.",
		Applies: (*Resource).isUnknownAddition,
	},
}

func unjudged(risk drift.Risk, observed bool, when prose.Text) rule {
	return rule{
		Name: hazard.NotJudged, Risk: risk, When: when, Observed: observed,
		Label: "not judged",
		Text:  "No rule knows what the change to {detail} does. Look that up in its provider's manual.",
		Applies: func(s *Resource) bool {
			return s.Edits() && s.mayMatter() == (risk == drift.Medium) && s.Changes(s.unjudged)
		},
		Detail: func(s *Resource) prose.Text { return s.Paths(s.unjudged) },
	}
}

// isUnjudgedByHand leaves out what is likely harmless, though nothing shows that: a nearby amount, a name or a tag.
func (s *Resource) isUnjudgedByHand(leaf diff.Leaf) bool {
	if !diff.FromOutside(leaf) || leaf.Kind == drift.Computed || leaf.Kind == drift.Reordered {
		return false
	}
	return !catalog.IsNear(leaf) && !s.means(leaf, catalog.Name) && !s.means(leaf, catalog.Tag) && s.unjudged(leaf)
}

// keepsOut reports whether it decides who gets in, and does not only watch or stand by.
func (s *Resource) keepsOut() bool {
	onlyHelps := []catalog.Meaning{catalog.Alerting, catalog.Logging, catalog.Redundancy}
	return s.isOf(catalog.Access) || s.isOf(catalog.Guard) && !slices.Contains(onlyHelps, s.known().Guards)
}

// mayMatter reports whether what nothing understands needs a look.
// In a mere setting, a text can still be an address, a branch or a script.
func (s *Resource) mayMatter() bool {
	isOpenEnded := func(leaf diff.Leaf) bool { return !catalog.IsModest(leaf) && s.unjudged(leaf) }
	return s.known().Governs() || s.isOf(catalog.Configures) && s.Changes(isOpenEnded)
}

// notJudged returns the note for what the other notes leave open. Beside a high risk, which gets read anyway, it stays out of the way.
func (s *Resource) notJudged(others []drift.Note, tool prose.Text) []drift.Note {
	if s.isOf(catalog.Inert) || s.Observed && len(others) > 0 {
		return nil
	}
	var highest drift.Risk
	for _, note := range others {
		if note.Rule != "reverts-manual-change" {
			highest = drift.MaxRisk(highest, note.Risk)
		}
	}
	isWarned := highest.Rank() >= drift.Medium.Rank()
	s.unjudged = func(leaf diff.Leaf) bool { return !s.understands(leaf, isWarned) }
	if s.Is(drift.Create) && isWarned {
		return nil
	}
	notes := unjudgedRules.Notes(s, tool)
	for i := range notes {
		notes[i].Implied = highest.Rank() >= drift.High.Rank()
	}
	return notes
}

// understands lists the evidence about a difference. isWarned says that some rule has spoken, without which a weakening is not accounted for.
func (s *Resource) understands(leaf diff.Leaf, isWarned bool) bool {
	switch {
	case leaf.Kind == drift.Reformatted, s.isCosmetic(leaf), s.namesItsSuccessor(leaf):
		return true
	case leaf.Kind == drift.Reordered && !isOrderOfSteps(leaf) && !s.known().IsSequence(leaf):
		return true
	case leaf.ComesWithItsBlock(), comesWithItsValue(leaf), s.Taught(leaf), s.addsColleague(leaf), s.addsColumn(leaf):
		return true
	case IsRestart(leaf), s.IsRendered && helmValues(leaf): // what the values do is judged on the objects
		return true
	case leaf.Kind != drift.Computed && s.isReadWhole(leaf), s.isForeseenPolicy(leaf) && s.grant().isRead, s.isJudgedAttachment(leaf):
		return true
	case s.has(catalog.Secret) && leaf.Path.Has("data") && onlyAdds(leaf), leaf.Path.Has("lifecycle_rule") && leaf.Path.Has("action") && !deletes(leaf):
		return true
	case isWarned && s.hasOwnRule(leaf):
		return true
	}
	return slices.ContainsFunc(s.read(leaf), func(reading catalog.Reading) bool {
		return reading.Direction != catalog.Unclear && (isWarned || s.isHarmless(leaf, reading))
	})
}

// isHarmless reports whether a reading is evidence enough for a low risk.
func (s *Resource) isHarmless(leaf diff.Leaf, reading catalog.Reading) bool {
	if reading.Direction == catalog.Stronger {
		isStranger := reading.Meaning == catalog.Alerting && s.addsStranger(leaf)
		isStarted := reading.Meaning == catalog.Running && leaf.Kind == drift.Modified // it may be stopped for a reason
		return !slices.Contains(cutsBothWays, reading.Meaning) && s.known().Vouches(leaf, reading.Meaning) && !isStranger && !isStarted
	}
	if reading.Direction != catalog.Sideways || catalog.IsEmptyBlock(leaf) {
		return false
	}
	switch reading.Meaning {
	case catalog.Expiry, catalog.VersionExpiry:
		_, _, areAmounts := catalog.Amounts(leaf)
		return areAmounts || !catalog.IsOn(leaf.After) // and no date
	case catalog.Release:
		return !catalog.IsAnotherImage(leaf)
	default:
		return reading.Meaning != catalog.Destination && reading.Meaning != catalog.Recipient
	}
}

// namesItsSuccessor picks out the name of what is replaced, of which the rules for a replacement speak.
func (s *Resource) namesItsSuccessor(leaf diff.Leaf) bool {
	return s.Is(drift.Replace) && (leaf.ForcesReplacement || leaf.Kind == drift.Computed) && s.means(leaf, catalog.Name)
}

// cutsBothWays are the meanings whose safe side can lock someone out.
var cutsBothWays = []catalog.Meaning{
	catalog.Exposure, catalog.Endpoint, catalog.Fence, catalog.AllowList, catalog.BlockList, catalog.Privilege, catalog.Administration,
	catalog.Credential, catalog.Scope, catalog.Boundary,
}

// addsColumn picks out the settings of a table's new column.
func (s *Resource) addsColumn(leaf diff.Leaf) bool {
	return s.isOf(catalog.HoldsData) && leaf.Within[diff.Was] == nil && leaf.Path.Has("column", "columns")
}

// comesWithItsValue finds the name of a {name, value} pair that is added or removed. The value speaks for both.
func comesWithItsValue(leaf diff.Leaf) bool {
	isWhole := leaf.Within[diff.Was] == nil || leaf.Within[diff.WillBe] == nil
	hasValue := !diff.IsZero(leaf.Within[diff.Was]["value"]) || !diff.IsZero(leaf.Within[diff.WillBe]["value"])
	return isWhole && hasValue && catalog.NameBeside(leaf) != "" && diff.Named("name", "apply_method", "type")(leaf)
}

// isReadWhole picks out what lies in a policy, a firewall or a route table, which are compared by their meaning.
func (s *Resource) isReadWhole(leaf diff.Leaf) bool {
	return s.isReadGrant(leaf) || s.has(catalog.Firewall) && s.isReadRule(leaf)
}

// hasOwnRule picks out what a rule in Go knows without the catalog.
func (s *Resource) hasOwnRule(leaf diff.Leaf) bool {
	switch {
	case s.has(catalog.NetworkPolicy), s.has(catalog.Job), s.has(catalog.Firewall), s.isSecretValue(leaf), isSecretVariable(leaf), s.movesNamed(leaf):
		return true
	case isKubernetes(s.Type) && kubernetes.EscapesPod(leaf):
		return true
	case s.opens(leaf), s.gainsEndpoint(leaf), isThrottled(leaf, diff.Was), isThrottled(leaf, diff.WillBe):
		return true
	case s.has(catalog.RouteTable):
		return network.Reads(leaf.Path.Name())
	case s.has(catalog.DNSRecord):
		return changesAnswer(leaf)
	case s.has(catalog.Node), s.Type == "kubernetes_labels":
		return leaf.Path.Has("taint", "taints", "node_taints", "labels", "node_labels")
	case s.isHelmEdit():
		return chartVersion(leaf) || IsReleaseStatus(leaf)
	}
	return false
}

// isUnknownAddition leaves out what is known to take nothing from what exists: a new store, server, name, setting or watcher.
func (s *Resource) isUnknownAddition() bool {
	if !s.isNew() || s.RenamedFrom != "" {
		return false
	}
	switch known := s.known(); {
	case s.has(catalog.Firewall):
		isOfRule := func(leaf diff.Leaf) bool { return network.Reads(leaf.Path.Name()) && leaf.Path.Name() != "name" }
		return s.admitsUnknownPeer() || len(s.traffic().gained) == 0 && s.Changes(isOfRule)
	case s.Changes(func(leaf diff.Leaf) bool { return known.StartsWith(leaf) == catalog.Unknown || known.StartsLoose(leaf) }):
		return true
	case s.has(catalog.StartsUnused):
		return s.Changes(s.namesAnotherAccount)
	case s.has(catalog.PoolMember):
		return s.Changes(s.isUnusualMember)
	case s.has(catalog.Overrides) && !s.has(catalog.AddsSafely), s.isOf(catalog.Configures) && s.startsWithExpiry():
		return true
	case s.has(catalog.Joins), !s.grant().isRead && s.Changes(s.namesAnotherAccount):
		return true
	case s.has(catalog.Secret):
		return false
	case s.has(catalog.AddsSafely):
		return s.Changes(func(leaf diff.Leaf) bool {
			text, _ := leaf.After.(string)
			return text != "" && !catalog.IsOn(text) || slices.ContainsFunc(s.read(leaf), isWeaker)
		})
	case s.has(catalog.StartsEmpty):
		return s.Changes(func(leaf diff.Leaf) bool {
			return s.weakens(leaf, catalog.Privilege) || leaf.Path.Has("role_arn", "parent_team_id")
		})
	case known.Class == catalog.Access:
		return !s.grant().isRead || s.grant().isPartial || s.Changes(s.isUnknownPolicy)
	case known.Class == catalog.Guard:
		return slices.Contains(mayAdmitOrRefuse, known.Guards)
	default:
		return known.Class == ""
	}
}

// isUnusualMember picks out a role with a say, a server that may be somebody else's, and a port that is not for a pool's traffic.
func (s *Resource) isUnusualMember(leaf diff.Leaf) bool {
	name := leaf.Path.Name()
	text := diff.Text(leaf.After)
	address, err := netip.ParseAddr(text)
	switch {
	case strings.Contains(name, "role"):
		return !catalog.IsPlainRole(text)
	case err == nil:
		return !address.IsPrivate()
	case strings.HasSuffix(name, "port"):
		port, _ := strconv.Atoi(text)
		return network.Rule{Services: []network.Service{{Protocol: "tcp", From: port, To: port}}}.IsForDataOrAdministration()
	}
	isHost := strings.Contains(text, ".") && !strings.Contains(text, "/")
	return isHost || s.namesAnotherAccount(leaf)
}

// startsWithExpiry finds the block that turns on an expiry. It may be empty, and is then none of a new resource's differences.
func (s *Resource) startsWithExpiry() bool {
	for key, value := range s.whole(diff.WillBe) {
		blocks, _ := value.([]any)
		if len(blocks) > 0 && s.known().IsAt(diff.Path{diff.Key(key)}, catalog.Expiry) {
			return true
		}
	}
	return false
}

// mayAdmitOrRefuse are the guards of which a new one can lock someone out, or go before a stricter one.
var mayAdmitOrRefuse = []catalog.Meaning{catalog.Restriction, catalog.Detection, catalog.Boundary, catalog.Authentication}

func (s *Resource) namesAnotherAccount(leaf diff.Leaf) bool {
	account := access.AccountOf(diff.Text(leaf.After))
	return account != "" && s.ownAccount() != "" && account != s.ownAccount() && !leaf.Path.Has("layers")
}
