package plan

import (
	"errors"

	"driftbot/internal/redact"
	"driftbot/internal/textfile"
)

// StateSecrets collects the secrets of a state, as `show -json` prints it.
func StateSecrets(data []byte, secrets *redact.Secrets) error {
	text, found := textfile.SkipLogs(data, planStart)
	if !found {
		return errors.New("it is no state")
	}
	var p Plan
	if _, err := decodeFirst(text, &p.PriorState); err != nil {
		return err
	}
	p.Secrets(secrets)
	return nil
}
