package prose

import (
	"strings"

	"github.com/agext/levenshtein"
)

// Closest returns the candidate that a mistyped word most likely meant, or "" when none is near.
func Closest(word string, candidates []string) string {
	best, bestDistance := "", max(2, len(word)/3)+1
	word = strings.ToLower(Clip(word, 200))
	for _, candidate := range candidates {
		lower := strings.ToLower(Clip(candidate, 200))
		distance := levenshtein.Distance(word, lower, nil)
		if len(word) >= 3 && strings.Contains(lower, word) {
			distance = min(distance, 2)
		}
		if distance < bestDistance && distance < len(word) {
			best, bestDistance = candidate, distance
		}
	}
	return best
}
