package host

import (
	"cmp"
	"slices"

	"driftbot/internal/drift"
	"driftbot/internal/hazard"
	"driftbot/internal/text/prose"
)

// This file asks one judgement in both directions: of what applying does, and of its reverse, which says what is wrong now.

// A harm is something bad that a step can do.
type harm struct {
	name string
	risk drift.Risk
	when prose.Text
	// applying is empty where each engine words the harm in its own terms.
	applying, now words
	// nowName is the rule's name for what is wrong now. The default is its name and "-now".
	nowName string
	implies []string
	in      func(Step) bool
	detail  func(Step, *hazard.Subject) prose.Text
}

type words struct{ label, text, checklist prose.Text }

// Rules are the rules that every engine for hosts shares. Pass their notes through Settle.
func Rules[F Change]() hazard.Rules[F] {
	var now, applying hazard.Rules[F]
	for _, h := range slices.Concat(sshHarms, rootHarms, modeHarms, outageHarms) {
		now = append(now, nowRule[F](h))
		if h.applying != (words{}) {
			applying = append(applying, ruleOf(h, h.applying, F.Step))
		}
	}
	return slices.Concat(now, applying, accessRules[F]())
}

func ruleOf[F Change](h harm, says words, step func(F) Step) hazard.Rule[F] {
	rule := hazard.Rule[F]{
		Name: h.name, Risk: h.risk, When: h.when, Label: says.label, Text: says.text, Checklist: says.checklist, Implies: h.implies,
		Applies: func(s F) bool { return h.in(step(s)) },
	}
	if h.detail != nil {
		rule.Detail = func(s F) prose.Text { return h.detail(step(s), s.Core()) }
	}
	return rule
}

func nowRule[F Change](h harm) hazard.Rule[F] {
	rule := ruleOf(h, h.now, func(s F) Step {
		step := s.Step()
		if !step.Live {
			return Step{}
		}
		return step.reversed()
	})
	rule.Name = cmp.Or(h.nowName, h.name+"-now")
	rule.When = "on the host now, " + h.when
	rule.Now = true
	rule.Implies = []string{"reverts-manual-change"}
	return rule
}

// The questions about what is wrong now. Findings that ask the same one share a box.
const (
	accessChecked prose.Text = "Whether anyone has used the access through {address} is checked"
	outageKnown   prose.Text = "Why {address} is down, off or missing is understood"
)

// where names the file that the step is about.
func where(s Step, _ *hazard.Subject) prose.Text { return cmp.Or(s.Where, "the file") }
