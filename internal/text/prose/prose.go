// Package prose writes the sentences that people read, in issues and terminals alike.
//
// It guarantees that foreign text which went through Quote can never become
// markup, break a line or steer a terminal. It does no I/O.
package prose

import (
	"strconv"
	"strings"
	"time"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/text/when"
)

// Text is plain text with two marks: `code spans` as Quote writes them, and **bold**.
// A renderer treats everything else as text. A string from elsewhere gets in through Quote.
type Text string

// Quote wraps foreign text in a CommonMark code span that it cannot break out of.
func Quote(foreign string) Text {
	text := OneLine(foreign)
	if strings.TrimSpace(text) == "" {
		text = strconv.Quote(text)
	}
	fence := strings.Repeat("`", LongestBacktickRun(text)+1)
	if len(fence) > 1 || text[0] == ' ' || text[len(text)-1] == ' ' {
		text = " " + text + " "
	}
	return Text(fence + text + fence)
}

// longestName keeps one odd name from taking the room of a hundred others.
const longestName = 200

// ClipName shortens an address or another name that is too long to read.
func ClipName(name string) string { return Clip(name, longestName) }

// Name quotes an address or another name, shortened if need be.
func Name(name string) Text { return Quote(ClipName(name)) }

// Names is QuoteList for such names.
func Names(names []string, limit int) Text {
	return QuoteSome(pie.Map(pie.Top(names, limit), ClipName), limit, len(names))
}

// QuoteList quotes at most limit names, joins them with commas and "and", and counts the rest.
func QuoteList(names []string, limit int) Text { return QuoteSome(names, limit, len(names)) }

// QuoteSome is QuoteList for the first names of a list of total.
func QuoteSome(names []string, limit, total int) Text {
	parts := pie.Map(pie.Top(names, limit), Quote)
	if total > len(parts) {
		parts = append(parts, Number(total-len(parts))+" more")
	}
	return JoinAnd(parts)
}

// Join joins the parts that are not empty.
func Join(parts []Text, separator Text) Text {
	return Text(pie.Join(pie.Filter(parts, func(part Text) bool { return part != "" }), string(separator)))
}

// JoinAnd joins parts as "a, b and c".
func JoinAnd[T ~string](parts []T) T {
	last := len(parts) - 1
	if last < 1 {
		return pie.First(parts)
	}
	return T(pie.Join(parts[:last], ", ")) + " and " + parts[last]
}

// Number writes a whole number.
func Number(n int) Text { return Text(strconv.Itoa(n)) }

// Count writes "1 item" or "2 items".
func Count(n int, noun Text) Text {
	if n == 1 {
		return "1 " + noun
	}
	return Number(n) + " " + noun + "s"
}

// Fill replaces every placeholder in the text.
func Fill(text Text, placeholder string, with Text) Text {
	return Text(strings.ReplaceAll(string(text), placeholder, string(with)))
}

// Date writes a day, and the time of day unless that is midnight.
func Date(moment time.Time) Text { return Text(when.Format(moment)) }
