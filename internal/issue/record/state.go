package record

// State is where an issue stands. Every decision about an issue starts from it.
type State string

// The states.
const (
	// None means that there is no issue yet.
	None State = "none"
	Open State = "open"
	// ClosedByPerson silences an issue, and does not end what it is about.
	ClosedByPerson State = "closed by a person"
	// ClosedAsAccepted has drift, all of it ignored by comment.
	ClosedAsAccepted State = "accepted"
	// Over means that driftbot closed it with nothing left of it.
	Over State = "over"
)

// States lists every state.
var States = []State{None, Open, ClosedByPerson, ClosedAsAccepted, Over}

// State returns the state of an issue that has this record.
func (r Record) State(open bool) State {
	switch {
	case open:
		return Open
	case r.Closed == nil, r.Closed.Outcome == Dismissed:
		return ClosedByPerson
	case r.Closed.Outcome == Accepted:
		return ClosedAsAccepted
	default:
		return Over
	}
}
