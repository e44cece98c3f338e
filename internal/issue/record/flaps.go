package record

import (
	"maps"
	"slices"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/text/glob"
	"driftbot/internal/text/when"
)

const (
	// FlapsFrom is how often something must come back before it is said to flap. Once may be chance.
	FlapsFrom = 2
	// flapWindow is how soon it must go and come back for that to count.
	flapWindow = 3 * when.Day
	// mostFlaps costs 3 kB of a body.
	mostFlaps = 100
)

// The keys of what is no single finding.
const (
	AnyDrift   = "drift"
	AnyFailure = "failure"
)

// Flaps remembers what lately went away or came back: a finding on one host, AnyDrift or AnyFailure.
type Flaps map[string]Flap

// Flap is the recent past of one of those.
type Flap struct {
	// Absent says how it stands, and Since when that began.
	Absent  bool      `json:"absent,omitempty"`
	Since   time.Time `json:"since"`
	Returns int       `json:"returns,omitempty"`
	// Pause is the longest that it has stayed away.
	Pause time.Duration `json:"pause,omitempty"`
	// Change, Keyed and Risk are what it went with. Snoozed means that the whole issue's snooze covered that.
	Change  string      `json:"change,omitempty"`
	Keyed   drift.Keyed `json:"keyed,omitempty"`
	Risk    drift.Risk  `json:"risk,omitempty"`
	Snoozed bool        `json:"snoozed,omitempty"`
}

// FlapKey names a finding, by its ID, in one place.
func FlapKey(id, place string) string { return drift.Hash(id, place)[:8] }

// FlapChange is equal for a finding that comes back as it went.
func FlapChange(item drift.Item) string { return drift.Hash(item.Fingerprint(), item.Digest)[:8] }

// present returns what the record says is there now.
func (r Record) present() Flaps {
	present := Flaps{}
	if r.Failure != nil && (r.Kind == Target || r.Clean == nil) { // a shared failure that is over stays, as history
		present[AnyFailure] = Flap{Change: r.Failure.Reason}
	}
	if r.Clean != nil {
		return present
	}
	for _, item := range r.Report.Items {
		present[AnyDrift] = Flap{}
		id := item.ID()
		flap := Flap{Change: FlapChange(item), Keyed: item.Keyed, Risk: item.Risk}
		for _, place := range item.Places() {
			present[FlapKey(id, place)] = flap
		}
	}
	return present
}

// Tracking returns the record with what has gone or come back since an earlier one, and whether there is any.
func (r Record) Tracking(earlier Record, at time.Time) (next Record, moved bool) {
	before := earlier.present()
	now := r.present()
	flaps := Flaps{}
	for key, flap := range earlier.Flaps {
		flap.Snoozed = flap.Snoozed && earlier.Snooze != nil
		if at.Sub(flap.Since) > flapWindow {
			flap.Returns = 0
			flap.Pause = 0
			if !flap.Snoozed || !flap.Absent {
				continue
			}
		}
		if _, there := now[key]; there && flap.Absent {
			flap = flap.back(at)
			moved = true
		}
		flaps[key] = flap
	}
	for _, key := range slices.Concat([]string{AnyDrift, AnyFailure}, slices.Sorted(maps.Keys(before))) {
		went, was := before[key]
		_, there := now[key]
		flap, tracked := flaps[key]
		if !was || there || !tracked && len(flaps) >= mostFlaps && key != AnyDrift && key != AnyFailure {
			continue
		}
		went.Absent = true
		went.Since = at
		went.Returns = flap.Returns
		went.Pause = flap.Pause
		went.Snoozed = earlier.Snooze != nil
		flaps[key] = went
		moved = true
	}
	r.Flaps = flaps
	return r, moved
}

// WithoutIgnoredFlaps returns the record less the past of what the configuration now ignores. No scan will report that again.
func (r Record) WithoutIgnoredFlaps(report drift.Report, earlier Record) Record {
	if len(r.Flaps) == 0 || len(report.Ignored) == 0 {
		return r
	}
	tracksAll := len(r.Flaps) < mostFlaps
	ignored := ignoredKeys(report, earlier)
	present := r.present()
	forgot := false
	mostReturns := 0
	r.Flaps = maps.Clone(r.Flaps)
	for key, flap := range r.Flaps {
		_, there := present[key]
		switch {
		case ignored[key] && !there && flap.Returns > 0:
			delete(r.Flaps, key)
			forgot = true
		case key != AnyDrift && key != AnyFailure:
			mostReturns = max(mostReturns, flap.Returns)
		}
	}
	// The drift as a whole came back only as often as what is left of it.
	if whole, tracked := r.Flaps[AnyDrift]; tracked && forgot && (tracksAll || mostReturns == 0) {
		whole.Returns = min(whole.Returns, mostReturns)
		r.Flaps[AnyDrift] = whole
	}
	return r
}

// ignoredKeys has the key of each finding that the scan's configuration hides as a whole, in each place.
func ignoredKeys(report drift.Report, earlier Record) map[string]bool {
	hosts := slices.Clone(report.Hosts)
	for _, item := range earlier.Report.Items {
		hosts = append(hosts, item.Hosts...)
	}
	hosts = drift.SortedSet(append(hosts, ""))
	keys := map[string]bool{}
	for _, entry := range report.Ignored {
		id := drift.Item{Address: entry.Address, Action: entry.Action, OpensIssue: entry.Action == ""}.ID()
		for _, host := range hosts {
			names := func(pattern string) bool { return glob.Match(pattern, host) }
			if len(entry.Attributes) == 0 && (len(entry.Hosts) == 0 || slices.ContainsFunc(entry.Hosts, names)) {
				keys[FlapKey(id, host)] = true
			}
		}
	}
	return keys
}

func (f Flap) back(at time.Time) Flap {
	if pause := at.Sub(f.Since); pause <= flapWindow {
		f.Returns++
		f.Pause = max(f.Pause, pause)
	}
	f.Absent = false
	f.Since = at
	return f
}

// Any reports whether anything flaps.
func (f Flaps) Any() bool { return f.Calm() > 0 }

// Calm is how long what flaps must stay away before it counts as gone, or 0 when nothing flaps.
func (f Flaps) Calm() time.Duration {
	var calm time.Duration
	for _, flap := range f {
		if flap.Returns >= FlapsFrom {
			calm = max(calm, flap.calm())
		}
	}
	return calm
}

func (f Flap) calm() time.Duration {
	return min((2*f.Pause).Truncate(when.Day)+when.Day, flapWindow)
}

// Unsettled reports whether something that flaps is still expected back.
func (f Flaps) Unsettled(at time.Time) bool {
	for _, flap := range f {
		if flap.Returns >= FlapsFrom && at.Sub(flap.Since) < flap.calm() {
			return true
		}
	}
	return false
}

// Settled returns the flaps of an issue that is resolved. What flapped and comes back even now is said to flap again.
func (f Flaps) Settled() Flaps {
	settled := Flaps{}
	for key, flap := range f {
		flap.Returns = min(flap.Returns, FlapsFrom-1)
		settled[key] = flap
	}
	return settled
}
