package plan

import (
	"errors"

	"driftbot/internal/drift/redact"
	"driftbot/internal/system/textfile"
)

// ReadState collects the secrets of a state, as `show -json` prints it, and returns the addresses in it.
func ReadState(data []byte, secrets *redact.Secrets) (map[string]bool, error) {
	text, found := textfile.SkipLogs(data, planStart)
	if !found {
		return nil, errors.New("it is no state")
	}
	var p Plan
	if _, err := decodeFirst(text, &p.PriorState); err != nil {
		return nil, err
	}
	p.Secrets(secrets)
	addresses := map[string]bool{}
	eachInState(&p.PriorState.Values.Root, func(resource *stateResource) { addresses[resource.Address] = true })
	return addresses, nil
}
