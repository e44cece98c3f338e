package config

import (
	"cmp"
	"reflect"
	"time"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
	"driftbot/internal/drift/redact"
	"driftbot/internal/forge"
	"driftbot/internal/text/when"
)

// Engine is something that a target's `engine` may name.
type Engine struct {
	Name    drift.Engine
	Aliases []string
	// TakesWorkspaces means that `workspaces`, `var_files` and `backend_config` apply to it.
	TakesWorkspaces bool
}

func engineNames(engines []Engine) []string {
	return pie.Map(engines, func(engine Engine) string { return string(engine.Name) })
}

// enums lists the words that each enumerated type accepts.
var enums = map[reflect.Type][]string{
	reflect.TypeFor[drift.Action](): wordsOf(drift.Actions...),
	reflect.TypeFor[drift.Risk]():   wordsOf(drift.Risks...),
	reflect.TypeFor[redact.Mode]():  wordsOf(redact.Modes...),
	reflect.TypeFor[Channel]():      wordsOf(Slack, Teams, Webhook),
	reflect.TypeFor[Occasion]():     wordsOf(Opened, RiskRaised, Resolved, Reminder, Undone),
	reflect.TypeFor[forge.Kind]():   wordsOf(forge.GitHub, forge.Gitea),
}

func wordsOf[T ~string](values ...T) []string {
	return pie.Map(values, func(value T) string { return string(value) })
}

// Duration is a length of time, such as 90s, 30m or 7d.
type Duration time.Duration

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := when.ParseDuration(string(text))
	*d = Duration(parsed)
	return err
}

// Or returns the duration, or the fallback when it is not set.
func (d Duration) Or(fallback time.Duration) time.Duration { return cmp.Or(time.Duration(d), fallback) }

// Date is a day or a moment, such as 2027-03-01.
type Date struct{ time.Time }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Date) UnmarshalText(text []byte) (err error) {
	d.Time, err = when.ParseDate(string(text))
	return err
}
