package assess

import "slices"

// This file lets one target's code account for what another target finds attached to its resources.
// A claim is a hash that only the engine can read.

// Claim records what this target's code declares on resources that it does not manage.
func (b *Builder) Claim(claims []string) { b.claims = append(b.claims, claims...) }

// IsClaimedElsewhere reports whether another target has made the claim.
func (b *Builder) IsClaimedElsewhere(claim string) bool {
	b.asked = append(b.asked, claim)
	return b.elsewhere[claim]
}

// Discount takes out of the report whatever these claims of other targets account for.
func (r *Assessment) Discount(elsewhere map[string]bool) {
	if !slices.ContainsFunc(r.asked, func(claim string) bool { return elsewhere[claim] }) {
		return
	}
	r.elsewhere = elsewhere
	r.take(r.again(elsewhere, nil))
}

// take replaces the findings with those of another pass over the evidence.
func (r *Assessment) take(again Assessment) {
	r.Items = again.Items
	r.Observed = again.Observed
	r.Ignored = again.Ignored
	r.MatchedIgnores = again.MatchedIgnores
	r.Questions = again.Questions
	r.nameAuthors()
	r.Settle()
}
