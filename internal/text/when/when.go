// Package when reads durations and dates as people write them.
//
// It never guesses: a date whose day and month could be swapped is an error. It reads no clock.
package when

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Day is 24 hours. All of driftbot's dates are in UTC.
const Day = 24 * time.Hour

const longest = 100 * 365 * Day

var (
	term  = regexp.MustCompile(`^(\d+(?:\.\d+)?)\s*([a-z]+)[\s,]*(?:and\s+)?`)
	units = map[string]time.Duration{
		"ms": time.Millisecond, "s": time.Second, "sec": time.Second, "second": time.Second,
		"m": time.Minute, "min": time.Minute, "minute": time.Minute, "h": time.Hour, "hr": time.Hour, "hour": time.Hour,
		"d": Day, "day": Day, "w": 7 * Day, "wk": 7 * Day, "week": 7 * Day, "mo": 30 * Day, "month": 30 * Day,
		"y": 365 * Day, "year": 365 * Day,
	}
)

// ParseDuration reads 90s, 1h30m, 7d, "2 weeks" and the like. A month is 30 days.
func ParseDuration(text string) (time.Duration, error) {
	rest := strings.ToLower(strings.TrimSpace(text))
	if rest == "0" {
		return 0, nil
	}
	var total float64
	for {
		match := term.FindStringSubmatch(rest)
		if match == nil {
			break
		}
		unit, known := units[match[2]]
		if !known {
			unit, known = units[strings.TrimSuffix(match[2], "s")]
		}
		amount, err := strconv.ParseFloat(match[1], 64)
		if total += amount * float64(unit); !known || err != nil || total > float64(longest) {
			break
		}
		if rest = rest[len(match[0]):]; rest == "" {
			return time.Duration(total), nil
		}
	}
	return 0, fmt.Errorf("%q is not a duration: write a number and a unit, as in 90s, 30m, 12h, 7d or 2w", text)
}

var (
	dateLayouts = []string{
		time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04", "2006-01-02 15:04:05Z07:00", time.DateTime, "2006-01-02 15:04",
		"2006-1-2", "2006/1/2", "2006.1.2", "20060102", "2 Jan 2006", "2 January 2006", "2-Jan-2006", "Jan 2 2006", "January 2 2006",
	}
	ordinal  = regexp.MustCompile(`(?i)(\d)(st|nd|rd|th)\b`)
	yearLast = regexp.MustCompile(`^(\d{1,2})[./-](\d{1,2})[./-](\d{4})$`)
)

// AmbiguousError is a date such as 01/02/2027.
type AmbiguousError struct {
	Text                 string
	DayFirst, MonthFirst time.Time
}

func (e AmbiguousError) Error() string {
	return fmt.Sprintf("%q could be %s or %s: write the one you mean that way", e.Text, Format(e.DayFirst), Format(e.MonthFirst))
}

// ParseDate reads 2027-03-01, "1 March 2027", a timestamp and the like. A date alone is the start of that day in UTC.
func ParseDate(text string) (time.Time, error) {
	plain := strings.Join(strings.Fields(strings.ReplaceAll(ordinal.ReplaceAllString(text, "$1"), ",", " ")), " ")
	if match := yearLast.FindStringSubmatch(plain); match != nil {
		dayFirst, errDayFirst := time.Parse("2006-1-2", match[3]+"-"+match[2]+"-"+match[1])
		monthFirst, errMonthFirst := time.Parse("2006-1-2", match[3]+"-"+match[1]+"-"+match[2])
		switch {
		case errDayFirst == nil && errMonthFirst == nil && !dayFirst.Equal(monthFirst):
			return time.Time{}, AmbiguousError{Text: text, DayFirst: dayFirst, MonthFirst: monthFirst}
		case errDayFirst == nil:
			return dayFirst, nil
		case errMonthFirst == nil:
			return monthFirst, nil
		}
	}
	for _, layout := range dateLayouts {
		if date, err := time.Parse(layout, plain); err == nil {
			return date.UTC(), nil
		}
	}
	return time.Time{}, fmt.Errorf("%q is not a date: write it as in 2027-03-01", text)
}

// Format writes a moment in UTC, as a date alone when it is the start of a day.
func Format(moment time.Time) string {
	if moment = moment.UTC(); moment.Equal(moment.Truncate(Day)) {
		return moment.Format(time.DateOnly)
	}
	return moment.Format("2006-01-02 15:04") + " UTC"
}
