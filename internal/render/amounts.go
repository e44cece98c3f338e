package render

import (
	"regexp"
	"strconv"
	"strings"

	"driftbot/internal/drift"
	"driftbot/internal/text/prose"
)

// This file gives amounts in the units that people think in. Only an attribute's name says what it counts.

// A unit is so many of the smallest of its kind.
type unit struct {
	name prose.Text
	size int64
}

// Each scale starts with its largest unit.
var (
	times   = []unit{{"day", 86_400_000}, {"hour", 3_600_000}, {"minute", 60_000}, {"second", 1000}, {"millisecond", 1}}
	volumes = []unit{{"TiB", 1 << 40}, {"GiB", 1 << 30}, {"MiB", 1 << 20}, {"KiB", 1 << 10}, {"byte", 1}}
)

// measures say which attributes count in which unit. An amount below `from` reads well as it is.
var measures = []struct {
	attribute  *regexp.Regexp
	scale      []unit
	size, from int64
}{
	{regexp.MustCompile(`(_|\b)(ms|millis|milliseconds)$`), times, 1, 10_000},
	{regexp.MustCompile(`(_|\b)(seconds|secs?|ttl|max_session_duration)$|[a-z]Seconds$`), times, 1000, 3600},
	{regexp.MustCompile(`(_|\b)minutes$`), times, 60_000, 120},
	{regexp.MustCompile(`(_|\b)hours$`), times, 3_600_000, 48},
	{regexp.MustCompile(`(_|\b)(days|backup_retention_period)$`), times, 86_400_000, 1},
	{regexp.MustCompile(`(_|\b)(bytes|max_message_size)$`), volumes, 1, 10_000},
	{regexp.MustCompile(`(_|\b)mi?b$`), volumes, 1 << 20, 10_000},
	{regexp.MustCompile(`(_|\b)allocated_storage$`), volumes, 1 << 30, 1},
}

var inSeconds = regexp.MustCompile(`^[1-9]\d{0,9}s$`)

// amounts words both values of a change, or returns false if they read as well as they are.
// A value that may have a meaning of its own, as 0 and -1 often do, stays as it is.
func amounts(c drift.Change) (before, after prose.Text, isAmount bool) {
	path := strings.TrimSuffix(c.ShortPath(), `"]`)
	values := []string{c.Before, c.After}
	if inSeconds.MatchString(c.Before) || inSeconds.MatchString(c.After) { // as Google Cloud writes durations
		path = "seconds"
		values = []string{strings.TrimSuffix(c.Before, "s"), strings.TrimSuffix(c.After, "s")}
	}
	for _, measure := range measures {
		if !measure.attribute.MatchString(path) || strings.Contains(path, "_per_") { // a rate is no time
			continue
		}
		words := []prose.Text{quotedValue(c.Before), quotedValue(c.After)}
		for at, value := range values {
			count, err := strconv.ParseInt(value, 10, 34)
			isAutomatic := count == 1 && strings.HasSuffix(path, "ttl")
			if err == nil && count > 0 && !isAutomatic {
				words[at] = inLargestUnit(count*measure.size, measure.scale)
				isAmount = isAmount || count >= measure.from
			}
		}
		return words[0], words[1], isAmount
	}
	return "", "", false
}

// inLargestUnit never rounds, so that two amounts that differ never read the same.
func inLargestUnit(amount int64, scale []unit) prose.Text {
	for _, u := range scale {
		if amount%u.size != 0 {
			continue
		}
		if strings.HasSuffix(string(u.name), "B") {
			return prose.Number(int(amount/u.size)) + " " + u.name
		}
		return prose.Count(int(amount/u.size), u.name)
	}
	return ""
}
