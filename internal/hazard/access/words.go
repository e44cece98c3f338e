package access

import (
	"cmp"
	"slices"
	"strings"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/text/prose"
)

// A Quoter lists those of the raw values that may be shown, and returns "" when none may.
type Quoter = func(values ...string) prose.Text

// Describe words the hazard to follow "grants", as in "**administrator access** (`*` on `*`)".
func (h Hazard) Describe(quote Quoter) prose.Text {
	values := quote(h.Values...)
	switch h.Kind {
	case Public:
		return "**anyone**" + aside(values) + " " + cmp.Or(h.Statement.permission(quote), "access")
	case OtherAccount:
		return "access to **another account**" + aside(values)
	case WildcardSubject:
		if len(h.Values) == 0 {
			return "access to **any subject** of its identity provider"
		}
		if !strings.Contains(strings.Join(h.Values, ""), "*") {
			return "access to **any pull request**" + aside(values)
		}
		return "access to a **wildcard subject**" + aside(values)
	}
	granted := h.Statement
	if !granted.Actions.Except {
		granted.Actions.Patterns = h.Values
	}
	what := map[Kind]prose.Text{Administrator: "**administrator access**", Escalation: "**a way to raise its own privileges**", Wildcard: "**wildcard access**"}[h.Kind]
	return what + aside(granted.permission(quote)) + after(" to ", granted.Principals.describe(quote))
}

// Describe words the first statements, as in "`s3:GetObject` on `arn:aws:s3:::data/*` for `user:a`". It returns "" when nothing may be shown.
func (p Policy) Describe(quote Quoter) prose.Text {
	const mostNamed = 2
	var parts []prose.Text
	for _, statement := range p[:min(len(p), mostNamed)] {
		if part := statement.describe(quote); part != "" && !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	text := prose.Join(parts, "; ")
	if text != "" && len(p) > mostNamed {
		text += "; and " + prose.Number(len(p)-mostNamed) + " more"
	}
	return text
}

func (s Statement) describe(quote Quoter) prose.Text {
	permission, principals := s.permission(quote), s.Principals.describe(quote)
	text := prose.Join([]prose.Text{permission, principals}, " for ")
	if spared := quote(s.spared...); spared != "" {
		return prose.Join([]prose.Text{text, spared}, " in the case of ")
	}
	required := valuesOf(pie.Filter(s.Conditions, func(c Condition) bool { return c.demands() && !c.isUnspoken }))
	return prose.Join([]prose.Text{text, after("if it matches ", quote(required...))}, " ")
}

func (s Statement) permission(quote Quoter) prose.Text {
	actions, resources := s.Actions.describe(quote), s.Resources.describe(quote)
	if s.ownWords {
		resources = prose.Text(strings.Join(s.Resources.Patterns, ", "))
	}
	if resources == "" {
		return actions
	}
	return cmp.Or(actions, "its actions") + " on " + resources
}

func (n Names) describe(quote Quoter) prose.Text {
	if n.Except {
		return after("all but ", quote(n.Patterns...))
	}
	return quote(n.Patterns...)
}

func aside(text prose.Text) prose.Text {
	if text == "" {
		return ""
	}
	return " (" + text + ")"
}

func after(lead, text prose.Text) prose.Text {
	if text == "" {
		return ""
	}
	return lead + text
}
