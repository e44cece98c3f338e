package hazard

import "driftbot/internal/text/prose"

// Quote lists those of the raw values that may be shown, and counts the rest. It returns "" when none may.
func (s *Subject) Quote(values ...string) prose.Text {
	const mostNamed, mostTried = 3, 20
	var shown []string
	for _, value := range values[:min(len(values), mostTried)] {
		if value != "" && len(shown) < mostNamed && s.MayShow(value) {
			shown = append(shown, prose.ClipName(value))
		}
	}
	if len(shown) == 0 {
		return ""
	}
	return prose.QuoteSome(shown, mostNamed, len(values))
}
