package bot

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"driftbot/internal/forge"
)

// A verdict has why someone may not give commands, or an error when that could not be found out just now.
type verdict struct {
	why string
	err error
}

func (s *sync) listed(user string) bool {
	return slices.ContainsFunc(s.desk.Policy.Users, func(listed string) bool { return strings.EqualFold(listed, user) })
}

// authorize asks the forge and the repository's configuration, and never the issue.
func (s *sync) authorize(ctx context.Context, user string) verdict {
	if s.listed(user) {
		return verdict{}
	}
	allowed, err := s.reader.CanWrite(ctx, user)
	doubts := []error{err}
	for _, team := range s.desk.Policy.Teams {
		if !allowed {
			allowed, err = s.reader.InTeam(ctx, team, user)
			doubts = append(doubts, err)
		}
	}
	const rule = "Commands are for people with write access, and the users and teams under `chatops` in `.driftbot.yaml`."
	switch doubt := errors.Join(doubts...); {
	case allowed:
		return verdict{}
	case doubt == nil:
		return verdict{why: "this account has no write access here. " + rule}
	case slices.ContainsFunc(doubts, func(err error) bool { return err != nil && !errors.Is(err, forge.ErrCannotTell) }):
		return verdict{err: fmt.Errorf("cannot check what %s may do, so their commands wait: %w", user, doubt)}
	default:
		s.Log.Warn("refused a command in doubt", "user", user, "why", doubt)
		return verdict{why: "the forge does not tell me what this account may do. " + rule + " `driftbot doctor` says what would let me check."}
	}
}
