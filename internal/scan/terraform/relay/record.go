package relay

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
)

// A Record is what relays know from their own calls. It tells whether a plan would have ended the same way without them.
type Record struct {
	// Fault is the first thing that a relay could not do, such as a call that it could not pass on.
	Fault error
	// passedOn has the summary of each diagnostic that a real provider gave.
	passedOn []string
}

// Add takes in the record of a later step.
func (r *Record) Add(later Record) {
	r.Fault = cmp.Or(r.Fault, later.Fault)
	r.passedOn = append(r.passedOn, later.passedOn...)
}

// ErrUnexplained means that the tool failed with an error of its own. It makes no call about a type that was cut from the
// schema, or to a provider that it does not find, so a relay cannot rule out being the cause.
var ErrUnexplained = errors.New("the step failed with an error that no provider gave, as it does on a type that only the state has")

// Suspicion takes the errors that the tool printed, and says why a relay may have changed the outcome. It is nil if none can have.
func (r *Record) Suspicion(toolErrors []string) error {
	if r.Fault != nil {
		return r.Fault
	}
	for _, text := range toolErrors {
		summary, _, _ := strings.Cut(strings.TrimPrefix(text, "Error: "), "\n")
		if !slices.Contains(r.passedOn, summary) {
			return ErrUnexplained
		}
	}
	return nil
}

// diagnosticsFields has the number of that field in the reply to each call that reaches the real infrastructure.
var diagnosticsFields = map[string]protowire.Number{
	"Configure": 1, "ConfigureProvider": 1, "ReadResource": 2, "ReadDataSource": 2, "PlanResourceChange": 4,
}

// noteDiagnostics remembers what a real provider has complained of.
func (r *Record) noteDiagnostics(method string, answer reply) {
	const summaryField = 2
	for _, diagnostic := range Fields(answer.message(), diagnosticsFields[method]) {
		summary, _, _ := strings.Cut(string(Field(diagnostic, summaryField)), "\n")
		r.passedOn = append(r.passedOn, summary)
	}
}
