package host

import (
	"strconv"
	"strings"

	"driftbot/internal/text/lazy"
)

const (
	othersWrite = 0o002
	groupWrite  = 0o020
	anyoneRuns  = 0o111
	setID       = 0o6000
	sticky      = 0o1000
)

// ModeLoosened reports whether the new mode, octal or symbolic, lets the group or others do more, or sets a user or group ID.
// With no old mode to go by, only writing by everyone counts.
func ModeLoosened(before, after string) bool {
	old, known := modeBits(before, 0)
	bits, valid := modeBits(after, old)
	if !known {
		return valid && ModeWorldWritable(after)
	}
	return valid && (bits&^old&(0o077|setID) != 0 || old&sticky != 0 && ModeWorldWritable(after))
}

// ModeWorldWritable reports whether everyone may write, with no sticky bit to protect what others wrote.
func ModeWorldWritable(mode string) bool {
	bits, _ := modeBits(mode, 0)
	return bits&othersWrite != 0 && bits&sticky == 0
}

var modeClause = lazy.Regexp(`^([ugoa]*)([-+=])([rwxXst]*)$`)

// modeBits reads a mode. A symbolic one is applied to base.
func modeBits(mode string, base uint64) (bits uint64, valid bool) {
	if octal, err := strconv.ParseUint(strings.TrimPrefix(mode, "0o"), 8, 32); err == nil {
		return octal, true
	}
	sum := func(letters string, values map[rune]uint64) (total uint64) {
		for _, letter := range letters {
			total |= values[letter]
		}
		return total
	}
	for clause := range strings.SplitSeq(mode, ",") {
		match := modeClause().FindStringSubmatch(strings.TrimSpace(clause))
		if match == nil {
			return 0, false
		}
		who := sum(match[1], map[rune]uint64{'u': 0o4700, 'g': 0o2070, 'o': 0o1007, 'a': 0o7777})
		if who == 0 {
			who = 0o7777
		}
		what := who & sum(match[3], map[rune]uint64{'r': 0o444, 'w': 0o222, 'x': 0o111, 'X': 0o111, 's': setID, 't': sticky})
		switch match[2] {
		case "+":
			base |= what
		case "-":
			base &^= what
		default:
			base = base&^who | what
		}
	}
	return base, true
}
