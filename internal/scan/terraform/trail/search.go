package trail

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudtrail"
	"github.com/aws/aws-sdk-go-v2/service/cloudtrail/types"
	"github.com/aws/smithy-go"

	"driftbot/internal/drift"
	"driftbot/internal/drift/redact"
)

// This file pages through an object's events, within CloudTrail's rate.

const (
	// pause is counted from the end of a request, so that no delay on the way brings three into one second.
	pause = 500 * time.Millisecond
	// mostPages bounds one object's share of the time. Every plan adds reading calls to its events.
	mostPages = 10
	mostTries = 4
	// mostEarlier bounds the marker. Further callers are named by one that no ignore has.
	mostEarlier = 5
)

// A search is for the last call that changed one object.
type search struct {
	drift.Logged
	Region string
	// NamesApplies takes an apply for a call like any other. With OutlastsApplies, an earlier caller's change may still be there.
	NamesApplies, OutlastsApplies bool
	// IsThorough reads on after the last call, since an ignore needs to know every caller.
	IsThorough bool
}

type reader struct {
	client *cloudtrail.Client
	last   time.Time
}

func (r *reader) find(ctx context.Context, wanted search) (drift.ChangedBy, error) {
	if wanted.Service == "" { // a thing of another service may have its name
		return drift.ChangedBy{NotFound: true}, nil
	}
	input := &cloudtrail.LookupEventsInput{
		LookupAttributes: []types.LookupAttribute{{AttributeKey: types.LookupAttributeKeyResourceName, AttributeValue: &wanted.Name}},
	}
	found := drift.ChangedBy{NotFound: true}
	for range mostPages {
		page, err := r.page(ctx, wanted.Region, input)
		if err != nil {
			return drift.ChangedBy{}, err
		}
		isOver := wanted.read(page.Events, &found)
		if isOver || aws.ToString(page.NextToken) == "" || !found.NotFound && !wanted.IsThorough {
			break
		}
		input.NextToken = page.NextToken
	}
	return found, nil
}

// read adds events, the latest first, to what was found. It reports whether earlier ones no longer matter.
func (s search) read(events []types.Event, found *drift.ChangedBy) (isOver bool) {
	for _, listed := range events {
		e := eventOf(listed)
		if !e.changes(s.Logged) {
			continue
		}
		if e.isApply() && !s.NamesApplies {
			if found.NotFound || !s.OutlastsApplies {
				return true
			}
			continue
		}
		who, kind := e.caller()
		switch {
		case found.NotFound:
			*found = drift.ChangedBy{Who: who, Kind: kind, Call: e.Name, At: e.At.UTC()}
			if s.IsPart {
				found.On = cmp.Or(s.Shown, redact.Hidden)
			}
		case slices.Contains(found.Callers(), who):
		case len(found.Earlier) == mostEarlier:
			found.Earlier = append(found.Earlier, "and others")
			return true
		default:
			found.Earlier = append(found.Earlier, who)
		}
	}
	return false
}

// page backs off when others use up the rate, as other shards may. It tries no other failure again.
func (r *reader) page(ctx context.Context, region string, input *cloudtrail.LookupEventsInput) (*cloudtrail.LookupEventsOutput, error) {
	for try := 0; ; try++ {
		select {
		case <-time.After(time.Until(r.last.Add(pause << try))):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		page, err := r.client.LookupEvents(ctx, input, func(o *cloudtrail.Options) { o.Region = region })
		r.last = time.Now()
		refusal, isRefused := errors.AsType[smithy.APIError](err)
		if !isRefused || refusal.ErrorCode() != "ThrottlingException" || try+1 == mostTries {
			return page, err
		}
	}
}
