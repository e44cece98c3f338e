package bot

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	gosync "sync"

	"driftbot/internal/chatops"
	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/text/prose"
)

// A gate decides who may give which command. It asks the forge and the repository's configuration, and never the issue.
type gate struct {
	*sync
	// branchPolicy reads the policy from the forge, once.
	branchPolicy func() (drift.Policy, error)
	// verdicts holds each answer, by user and permission.
	verdicts map[string]verdict
	problems []error
}

// A verdict says why someone is refused, or that it could not be found out just now. The zero verdict admits them.
type verdict struct {
	why   prose.Text
	waits bool
}

func (s *sync) newGate(ctx context.Context) *gate {
	g := &gate{sync: s, verdicts: map[string]verdict{}}
	g.branchPolicy = gosync.OnceValues(func() (drift.Policy, error) {
		policy, err := s.BranchPolicy(ctx)
		if err != nil {
			g.problems = append(g.problems, fmt.Errorf("cannot read the branch's configuration, so some commands wait: %w", err))
		}
		return policy, err
	})
	return g
}

// admit admits a comment only if its author may give every command in it. It notes in each call the policy that it went by.
func (g *gate) admit(ctx context.Context, user string, calls []chatops.Call) verdict {
	for i, call := range calls {
		policy := g.decider.Policy
		if call.Command != nil && call.Command.Describe().Guarded {
			ofBranch, err := g.branchPolicy()
			if err != nil {
				return verdict{waits: true}
			}
			policy = ofBranch
		}
		calls[i].Policy = policy
		permission := chatops.Maintainers{}.Who(policy) // only they are told that a command is mistyped
		if call.Command != nil {
			permission = call.Command.Who(policy)
		}
		if slices.ContainsFunc(permission.Users, func(listed string) bool { return strings.EqualFold(listed, user) }) {
			continue
		}
		key := fmt.Sprint(user, permission)
		if _, known := g.verdicts[key]; !known {
			if len(g.verdicts) == mostLookups {
				return verdict{waits: true}
			}
			g.verdicts[key] = g.ask(ctx, user, permission)
		}
		if v := g.verdicts[key]; v != (verdict{}) {
			return v
		}
	}
	return verdict{}
}

func (g *gate) ask(ctx context.Context, user string, permission chatops.Permission) verdict {
	var errs []error
	answer := func(allowed bool, err error) bool {
		errs = append(errs, err)
		return allowed
	}
	inTeam := func(team string) bool { return answer(g.Reader.InTeam(ctx, team, user)) }
	if permission.Writers && answer(g.Reader.CanWrite(ctx, user)) || slices.ContainsFunc(permission.Teams, inTeam) {
		return verdict{}
	}
	err := errors.Join(errs...)
	switch {
	case err == nil && permission.Writers:
		return verdict{why: "this account has no write access here. " + permission.Rule}
	case err == nil:
		return verdict{why: "this account is not among those who may give it. " + permission.Rule}
	case slices.ContainsFunc(errs, func(err error) bool { return err != nil && !errors.Is(err, forge.ErrCannotTell) }):
		g.problems = append(g.problems, fmt.Errorf("cannot check what %s may do, so their commands wait: %w", user, err))
		return verdict{waits: true}
	default:
		g.Log.Warn("refused a command in doubt", "user", user, "why", err)
		return verdict{why: "the forge does not tell me what this account may do. " + permission.Rule +
			" `driftbot doctor` says what would let me check."}
	}
}
