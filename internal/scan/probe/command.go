package probe

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"driftbot/internal/config"
	"driftbot/internal/system/proc"
	"driftbot/internal/text/prose"
)

// A shell exits with these when it cannot start a program.
const (
	notExecutable = 126
	notFound      = 127
)

func (p *prober) command(ctx context.Context, probe config.Probe) (answer, error) {
	if p.target.NoCommands {
		return answer{}, errors.New("this driftbot's operator allows no commands in a repository's file; ask them to, or remove it")
	}
	private, err := p.workingCopy()
	if err != nil {
		return answer{}, err
	}
	ran, err := proc.Run(ctx, private.Enter(proc.Command{Args: probe.Run, Dir: p.target.Dir(), Env: p.target.Env, Limit: maxOutput}))
	if err != nil {
		return answer{}, errors.New(private.Restore(err.Error()))
	}
	got := answer{output: private.Restore(string(ran.Stdout)), complaint: private.Restore(string(ran.Stderr))}
	switch code := ran.ExitCode; {
	case code == 0:
	case code < 0:
		err = errors.New("a signal ended it")
	case slices.Contains(probe.FailCodes, code), len(probe.FailCodes) == 0 && code != notExecutable && code != notFound:
		got.failure = "exits with " + prose.Number(code)
	case code == notExecutable, code == notFound:
		err = fmt.Errorf("it exits with %d, so a program that it calls is missing or not executable", code)
	default:
		err = fmt.Errorf("it exits with %d, which is not among its `fail_codes`", code)
	}
	return got, err
}
