package triage_test

import (
	"strings"
	"testing"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/forge"
	"driftbot/internal/issue/page"
	"driftbot/internal/issue/record"
	"driftbot/internal/issue/triage"
)

func atCommit(commit string, items ...drift.Item) drift.Report {
	report := found(items...)
	report.Commit = commit
	return report
}

func hiding(key, value string) drift.Report {
	secret := web
	secret.HidesValues = true
	secret.Keyed = drift.NewKeyed(key, value)
	report := found(secret)
	report.Key = key
	return report
}

func (s story) doubts(number int, want record.Doubt) {
	s.t.Helper()
	if got := page.Read("", s.bodies[number-1]).Record.Doubt; got != want {
		s.t.Fatalf("the doubt about the ticks is %q, want %q", got, want)
	}
}

func TestADuplicatesTickDoesNotCoverOtherCode(t *testing.T) {
	s := story{&world{decider: triage.Decider{Now: start}}, t}
	s.scan(atCommit("aaaaaaa", web, db), "open")
	ticked := strings.ReplaceAll(s.bodies[0], "- [ ] ", "- [x] ")
	s.scan(atCommit("bbbbbbb", web), "update #1")
	s.bodies = append(s.bodies, ticked)
	s.open = append(s.open, true)
	s.scan(atCommit("bbbbbbb", web), "update #1; close #2 as duplicate and comment")
	s.shows(1, "- [x] **`web` is reviewed")
	s.doubts(1, record.UnknownCode)
}

func TestANewKeyIsStoredQuietlyAlsoInAClosedIssue(t *testing.T) {
	s := story{&world{decider: triage.Decider{Now: start}}, t}
	s.scan(hiding("old", "1"), "open")
	s.open[0] = false
	s.scan(hiding("new", "2"), "update #1")
	s.scan(hiding("new", "2"), "")
	s.scan(hiding("new", "3"), "reopen #1 and comment")
}

func TestAWaitingAckDoesNotCoverCodeThatCameAfterIt(t *testing.T) {
	h := &history{now: start, shown: map[int]changes{}}
	h.forge = &memory{reacted: map[int64]bool{}, now: func() time.Time { return h.now }, stored: func(forge.Issue) {}}
	h.run(atCommit("aaaaaaa", web, db))
	h.forge.beforeEdit = func() { h.forge.post("alice", 1, "/driftbot ack") }
	h.run(atCommit("bbbbbbb", web))
	h.run()
	if read := page.Read("", h.forge.issues[0].Body); len(read.Record.Acks) != 1 || read.Record.Doubt == "" {
		t.Fatalf("got the reviews %v and the doubt %q, want one review that is in doubt", read.Record.Acks, read.Record.Doubt)
	}
}
