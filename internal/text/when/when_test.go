package when

import (
	"testing"
	"time"
)

func TestDurations(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"90s": 90 * time.Second, "500ms": 500 * time.Millisecond, "1h30m": 90 * time.Minute, "1.5 Hours": 90 * time.Minute, " 7D ": 7 * Day,
		"1 week, 2 days": 9 * Day, "10 mins": 10 * time.Minute, "1 month": 30 * Day, "0": 0,
	} {
		if got, err := ParseDuration(text); got != want || err != nil {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "30", "d", "-1d", "1d soon", "1,5h", "1000y"} {
		if got, err := ParseDuration(text); err == nil {
			t.Errorf("%q gave %v", text, got)
		}
	}
}

func TestDates(t *testing.T) {
	for _, text := range []string{
		"2027-03-21", "2027/3/21", "2027.03.21", "20270321", "21 March 2027", "21st mar 2027", "March 21, 2027", "21-Mar-2027",
		"21.03.2027", "3/21/2027", "2027-03-21T01:00:00+01:00", "2027-03-21 00:00",
	} {
		if got, err := ParseDate(text); err != nil || Format(got) != "2027-03-21" {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"01/02/2027", "2027-02-30", "tomorrow", "21/03/27"} {
		if got, err := ParseDate(text); err == nil {
			t.Errorf("%q gave %v", text, got)
		}
	}
}
