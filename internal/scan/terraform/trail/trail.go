// Package trail asks CloudTrail who last changed an object, with the identity and the route of a stack's AWS provider.
//
// AWS's library reads its process's environment, and stacks differ in theirs. So the calls are made by a child, which is
// this program in the provider's environment. Only the caller, the call and the time of an event leave that child.
// A provider with a setting that is not carried over is not followed at all. An account gets at most two requests a second.
package trail

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/drift/assess"
	"driftbot/internal/scan/terraform/logged"
	"driftbot/internal/system/proc"
)

// A Log is one account's trail, as one provider reaches it. It holds credentials.
type Log struct {
	Account, Region string
	// Settings is the provider's block, and Env its environment.
	Settings map[string]any
	Env      []string
	// Folder is where its relative paths lead from.
	Folder string
	// NamesApplies is for objects in no stack of the repository, where an apply is somebody else's.
	NamesApplies bool
}

// Place implements assess.Log.
func (l *Log) Place() (account, region string) { return l.Account, l.Region }

// A turn lets one child at a time ask an account, whichever stack or repository it is for.
type turn struct {
	taken chan struct{}
	// last is when the latest request ended.
	last time.Time
}

var turns sync.Map // account → *turn

// Ask implements assess.Log. Its errors hold nothing that a server or a file has said.
func (l *Log) Ask(ctx context.Context, questions []assess.Question) ([]drift.ChangedBy, error) {
	way, env, err := routeOf(l)
	if err != nil {
		return nil, err
	}
	known, _ := turns.LoadOrStore(l.Account, &turn{taken: make(chan struct{}, 1)})
	own := known.(*turn)
	select {
	case own.taken <- struct{}{}:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	defer func() { <-own.taken }()

	work := order{Route: way, Last: own.last}
	work.Deadline, _ = ctx.Deadline()
	for _, question := range questions {
		work.Searches = append(work.Searches, l.searchFor(question))
	}
	done, err := runChild(ctx, work, env)
	own.last = time.Now()
	switch {
	case err != nil:
		return nil, err
	case done.IsRefused:
		err = fmt.Errorf("%w: %s", assess.ErrLogRefuses, done.Problem)
	case done.Problem != "":
		err = errors.New(done.Problem)
	}
	return done.Answers, err
}

// Try implements assess.Log. It asks about a name that nothing has.
func (l *Log) Try(ctx context.Context) error {
	_, err := l.Ask(ctx, []assess.Question{{Logged: drift.Logged{Name: "driftbot-doctor", Service: "cloudtrail"}}})
	if errors.Is(err, assess.ErrLogRefuses) {
		return fmt.Errorf("%w; it takes cloudtrail:LookupEvents", err)
	}
	return err
}

func (l *Log) searchFor(question assess.Question) search {
	region := question.Region
	if region == "" || question.Logged.IsGlobal {
		region = l.Region
	}
	return search{
		Logged: question.Logged, Region: logged.Region(question.Logged, region),
		NamesApplies: l.NamesApplies, OutlastsApplies: question.IsObserved, IsThorough: question.MayBeIgnored(),
	}
}

func runChild(ctx context.Context, work order, env []string) (outcome, error) {
	program, err := os.Executable()
	if err != nil {
		return outcome{}, err
	}
	input, err := json.Marshal(work)
	if err != nil {
		return outcome{}, err
	}
	// At the deadline the child stops by itself, and gets a moment to say what it has.
	patient, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, cancel) })()
	child := proc.Command{Args: []string{program, childArgument}, Dir: "/", Env: env, Stdin: bytes.NewReader(input)}
	result, err := proc.Run(patient, child)
	var done outcome
	if err != nil || json.Unmarshal(result.Stdout, &done) != nil {
		return outcome{}, errors.New("the lookup gave no answer")
	}
	return done, nil
}
