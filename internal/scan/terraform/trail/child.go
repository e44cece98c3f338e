package trail

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"time"

	"github.com/aws/smithy-go"

	"driftbot/internal/drift"
	"driftbot/internal/system/proc"
)

// This file is the child's main function.

const childArgument = "--ask-cloudtrail"

// An order is the child's input.
type order struct {
	Route    route
	Searches []search
	// Last is when the account was last asked.
	Last, Deadline time.Time
}

// An outcome is all that it prints.
type outcome struct {
	Answers []drift.ChangedBy
	// Problem says in driftbot's own words why there are no more. IsRefused means that no other stack would fare better.
	Problem   string
	IsRefused bool
}

// Any program that has this package can be its child, so none has to arrange for that.
func init() {
	if len(os.Args) != 2 || os.Args[1] != childArgument {
		return
	}
	proc.HideFromChildren()
	var work order
	if json.NewDecoder(os.Stdin).Decode(&work) != nil || json.NewEncoder(os.Stdout).Encode(work.carryOut()) != nil {
		os.Exit(1)
	}
	os.Exit(0)
}

func (o order) carryOut() outcome {
	ctx := context.Background()
	if !o.Deadline.IsZero() {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, o.Deadline)
		defer cancel()
	}
	client, err := o.Route.connect(ctx)
	if errors.Is(err, errNoEndpoint) {
		return outcome{Problem: errNoEndpoint.Error()}
	}
	if err != nil { // it may quote a file or a command's output
		return outcome{Problem: "the provider's credentials could not be had again"}
	}
	reading := reader{client: client, last: o.Last}
	var done outcome
	for _, wanted := range o.Searches {
		answer, err := reading.find(ctx, wanted)
		if err != nil {
			done.Problem, done.IsRefused = explain(ctx, err)
			break
		}
		done.Answers = append(done.Answers, answer)
	}
	return done
}

func explain(ctx context.Context, err error) (problem string, isRefused bool) {
	refusal, isAnswer := errors.AsType[smithy.APIError](err)
	switch {
	case ctx.Err() != nil:
		return "the time for it ran out", false
	case isAnswer && refusal.ErrorCode() == "ExpiredTokenException":
		return "the provider's credentials have expired", false
	case isAnswer && isCallName(refusal.ErrorCode()):
		return "CloudTrail answered " + refusal.ErrorCode(), true
	}
	return "CloudTrail gave no answer", true
}
