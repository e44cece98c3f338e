package plan

import (
	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
	"driftbot/internal/hazard"
	"driftbot/internal/scan/terraform/rules"
)

// addFates looks for the outside changes that the issue shows, in the resources as the plan has read them.
func (r *reader) addFates() {
	if len(r.out.Followed()) == 0 || r.refreshOnly {
		return
	}
	byAddress := map[string]*resourceChange{}
	for i := range r.plan.Changes {
		if c := &r.plan.Changes[i]; c.managed() && c.Deposed == "" {
			byAddress[r.shown(c.Address)] = c
			byAddress[r.shown(c.PreviousAddress)] = c
		}
	}
	for _, known := range r.out.Followed() {
		var live any
		c := byAddress[known.Address]
		if c != nil {
			live = value(c.Change.Before)
		}
		switch {
		case redact.IsMasked(known.Address):
		case known.Deleted:
			r.out.FollowDeleted(known, live != nil)
		case live != nil:
			r.out.Follow(known, r.settingsOf(c, live))
		}
	}
}

func (r *reader) settingsOf(c *resourceChange, live any) *hazard.Subject {
	if c.Type == helmRelease { // its values are those of the last apply, whatever it runs with
		live = map[string]any{"version": diff.Get(live, "version")}
	}
	s := &hazard.Subject{Type: typeOf(c.Type, live), Before: live, Sensitive: sensitivity(c, r.drift[c.Address])}
	s.Leaves = diff.Compare(diff.Input{Before: live, Sensitive: s.Sensitive})
	s.HoldsSecrets = rules.HoldsSecrets(s.Type)
	if s.HoldsSecrets {
		s.Leaves = wholePayloads(s)
	}
	return s
}
