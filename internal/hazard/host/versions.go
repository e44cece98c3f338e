package host

import (
	"cmp"
	"strings"

	"driftbot/internal/text/lazy"
)

var (
	// packageVersion has the epoch, the version and the release, which starts after the last hyphen.
	packageVersion = lazy.Regexp(`^(?:(\d+):)?v?(\d[\w.+~^-]*?)(?:-([\w.+~^]*))?$`)
	versionPart    = lazy.Regexp(`\d+|[A-Za-z]+|~`)
)

// IsOlder reports whether both are package versions and a is the lower, as dpkg and rpm order them.
// A version that leaves out the release, as 1.2 does of 1.2-3, is not lower.
func IsOlder(a, b string) bool {
	x, y := packageVersion().FindStringSubmatch(a), packageVersion().FindStringSubmatch(b)
	if x == nil || y == nil {
		return false
	}
	order := cmp.Or(compareParts(cmp.Or(x[1], "0"), cmp.Or(y[1], "0")), compareParts(x[2], y[2]))
	if order == 0 && x[3] != "" {
		order = compareParts(x[3], y[3])
	}
	return order < 0
}

func compareParts(a, b string) int {
	// A tilde comes before the end of the version, and a word before a number.
	rank := func(part string) int {
		switch {
		case part == "~":
			return 0
		case part == "":
			return 1
		case part[0] > '9':
			return 2
		}
		return 3 + len(strings.TrimLeft(part, "0"))
	}
	x, y := append(versionPart().FindAllString(a, -1), ""), append(versionPart().FindAllString(b, -1), "")
	for i := range min(len(x), len(y)) {
		if order := cmp.Or(rank(x[i])-rank(y[i]), strings.Compare(strings.TrimLeft(x[i], "0"), strings.TrimLeft(y[i], "0"))); order != 0 {
			return order
		}
	}
	return 0
}
