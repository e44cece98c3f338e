package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"driftbot/internal/drift/diff"
	"driftbot/internal/text/prose"
)

// This file works out which account a plan was made in, and whether its stack is there.

// identities are the data sources that say whose credentials planned, and the attribute that does.
var identities = map[string]string{
	"aws_caller_identity": "account_id", "google_client_config": "project", "azurerm_client_config": "subscription_id",
}

// tally counts accounts.
type tally map[string]int

func (t tally) add(account string) {
	if account != "" {
		t[account]++
	}
}

func (t tally) commonest() string {
	accounts := slices.SortedFunc(maps.Keys(t), func(a, b string) int { return cmp.Or(t[b]-t[a], cmp.Compare(a, b)) })
	return cmp.Or(accounts...)
}

// liveAccounts counts what the first resources that were found, or will be made, say of their account. That is enough to tell.
func (r *reader) liveAccounts() tally {
	const enough = 200
	accounts := tally{}
	for i := range r.plan.Changes[:min(len(r.plan.Changes), enough)] {
		if c := &r.plan.Changes[i]; c.managed() && isCloud(c.Type) {
			accounts.add(cmp.Or(accountIn(value(c.Change.Before)), diff.Text(diff.Get(value(c.Change.After), "project"))))
		}
	}
	for _, resource := range r.state {
		if attribute := identities[resource.Type]; attribute != "" {
			accounts.add(diff.Text(diff.Get(value(resource.Values), attribute)))
		}
	}
	return accounts
}

// checkAccount fails when most of the stack is missing because the plan looked for it somewhere else.
func (r *reader) checkAccount(live tally) error {
	const fewest = 3
	gone, stored := 0, tally{}
	for _, recorded := range r.drift {
		if recorded.managed() && isCloud(recorded.Type) && slices.Contains(recorded.Change.Actions, "delete") {
			gone++
			stored.add(accountIn(value(recorded.Change.Before)))
		}
	}
	found := 0
	for i := range r.plan.Changes {
		if c := &r.plan.Changes[i]; c.managed() && isCloud(c.Type) && len(c.Change.Before) > len("null") {
			found++
		}
	}
	if gone < fewest || gone <= found || live[stored.commonest()] > 0 {
		return nil
	}
	was, is := r.out.Show("account", stored.commonest()).After, r.out.Show("account", live.commonest()).After
	if len(stored) == 0 || len(live) == 0 {
		r.out.Warn(prose.Number(gone) + " of " + prose.Count(gone+found, "resource") + " look deleted, and the plan does not say which account it looked in. " +
			"**Check the credentials before applying.** With a data source such as `aws_caller_identity` in the stack, driftbot can tell.")
		return nil
	}
	r.out.FailedBecause("the credentials are for another account")
	return fmt.Errorf("is this the right account? %d of %d resources look deleted, but the state has them in %s and the plan looked in %s. Check the credentials and the provider's settings",
		gone, gone+found, cmp.Or(was, "one account"), cmp.Or(is, "another"))
}
