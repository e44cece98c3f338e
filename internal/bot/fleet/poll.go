package fleet

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"driftbot/internal/bot"
	"driftbot/internal/forge"
	"driftbot/internal/text/prose"
)

// openIfAsked opens a repository in which a command or a pull request waits, and otherwise returns errNothingToDo.
func (f *Fleet) openIfAsked(ctx context.Context, r Repository) (*bot.Bot, error) {
	share := f.Scan.Share.In(r.Name)
	key := fmt.Sprint("bookmark ", r.Account.URL, " ", strings.ToLower(r.Name), " ", share)
	var mark bot.Bookmark
	f.Cache.Load(key, &mark)

	glance, err := bot.GlanceAt(ctx, r.Account.Forge, r.Name, mark)
	if errors.Is(err, forge.ErrRateLimited) {
		return nil, err
	}
	if err != nil { // the longer way either gets there, or names the cause and the fix
		glance = bot.Glance{Partial: true, Next: mark}
	}
	if len(glance.Commands) > 0 || glance.Partial {
		b, err := f.Open(ctx, r)
		if err != nil {
			return nil, err
		}
		if waiting, err := b.HasMail(ctx, share, glance.Commands); waiting || err != nil {
			return b, err
		}
	}
	if glance.Next.Comment != mark.Comment {
		f.Cache.Save(key, glance.Next)
	}
	if share.Shard.Index != 0 {
		return nil, errNothingToDo
	}
	return f.openForPulls(ctx, r)
}

// openForPulls looks at the pull requests only if one of them, or an issue, has changed since they were last in order.
func (f *Fleet) openForPulls(ctx context.Context, r Repository) (*bot.Bot, error) {
	const clockSkew = time.Minute
	key := fmt.Sprint("pulls in order ", r.Account.URL, " ", strings.ToLower(r.Name))
	began := time.Now()
	var since time.Time
	if !f.Cache.Load(key, &since) || since.After(began) {
		since = began.Add(-bot.LongestPollInterval)
	}
	changed, err := r.Account.Forge.Stirred(ctx, r.Name, since)
	if errors.Is(err, forge.ErrRateLimited) {
		return nil, err
	}
	if !changed { // a sweep names the cause of any other failure
		return nil, errNothingToDo
	}
	b, err := f.Open(ctx, r)
	if err != nil {
		return nil, err
	}
	if owes, err := b.OwesPulls(ctx); owes || err != nil {
		return b, err
	}
	f.Cache.Save(key, began.Add(-clockSkew))
	return nil, errNothingToDo
}

// rateLimits counts, for each forge that has rate limited a run, the repositories that the run then left alone.
type rateLimits map[string]int

// note remembers the forge if the error is its rate limit.
func (l rateLimits) note(r Repository, err error) {
	if errors.Is(err, forge.ErrRateLimited) {
		l[r.Account.Name] = 0
	}
}

// skip reports whether the repository has to be left alone, and counts it if so.
func (l rateLimits) skip(r Repository) bool {
	_, limited := l[r.Account.Name]
	if limited {
		l[r.Account.Name]++
	}
	return limited
}

// err says how many were skipped, or is nil.
func (l rateLimits) err() error {
	skipped := 0
	for _, count := range l {
		skipped += count
	}
	switch skipped {
	case 0:
		return nil
	case 1:
		return errors.New("stopped at the rate limit; 1 more repository waits for the next run")
	}
	return fmt.Errorf("stopped at the rate limit; %s more repositories wait for the next run", prose.Number(skipped))
}
