package record

import (
	"time"

	"github.com/elliotchance/pie/v2"

	"driftbot/internal/drift"
)

// Undoings remembers the protective or held outside changes that went with nobody's agreement.
type Undoings struct {
	// Comments counts those that said so, which keeps their keys apart.
	Comments int       `json:"comments,omitempty"`
	Changes  []Undoing `json:"changes,omitempty"`
}

// An Undoing is one of those.
type Undoing struct {
	Address string `json:"address"`
	// Attributes are those that went, and Hosts the first of those on which they did.
	Attributes []string   `json:"attributes,omitempty"`
	Hosts      []string   `json:"hosts,omitempty"`
	Risk       drift.Risk `json:"risk"`
	// Hold has who had snoozed or ignored it, until when and why.
	Hold *Hold `json:"hold,omitempty"`
	// Unsure means that the code may have taken it over instead.
	Unsure bool `json:"unsure,omitempty"`
	// At is when it last went, and Times how often it has in a row.
	At    time.Time `json:"at"`
	Times int       `json:"times"`
	// Over means that it has come back, or that the issue has moved on.
	Over bool `json:"over,omitempty"`
	// Unannounced means that an apply found it, and the bot has yet to send the notification.
	Unannounced bool `json:"unannounced,omitempty"`
}

// Standing lists those that keep the issue from being called resolved.
func (u Undoings) Standing() []Undoing {
	return pie.FilterNot(u.Changes, func(change Undoing) bool { return change.Over })
}

// Unannounced lists those that wait for the bot's channels.
func (u Undoings) Unannounced() []Undoing {
	return pie.Filter(u.Changes, func(change Undoing) bool { return change.Unannounced })
}

// Each returns the memory with an edit made to every change.
func (u Undoings) Each(edit func(*Undoing)) Undoings {
	u.Changes = pie.Map(u.Changes, func(change Undoing) Undoing {
		edit(&change)
		return change
	})
	return u
}

// Repeats reports whether the same thing went before, so lately that it counts towards flapping.
func (u Undoing) Repeats(earlier Undoing) bool {
	return u.Replaces(earlier) && u.At.Sub(earlier.At) <= flapWindow && u.Risk.Rank() <= earlier.Risk.Rank() && u.reason() == earlier.reason()
}

// Replaces reports whether both are about one resource in one place.
func (u Undoing) Replaces(earlier Undoing) bool {
	return u.Address == earlier.Address && drift.Item{Hosts: u.Hosts}.SharesPlace(drift.Item{Hosts: earlier.Hosts})
}

func (u Undoing) reason() string {
	if u.Hold == nil {
		return ""
	}
	return u.Hold.Reason
}
