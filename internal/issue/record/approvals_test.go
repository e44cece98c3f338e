package record_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
)

// risky is a change that has a box of its own, and plain one that shares the box for all others.
func risky(address, value string) drift.Item {
	item := plain(address, value)
	item.Notes = []drift.Note{{Rule: "destroy", Checklist: "{address} is no longer needed"}}
	return item
}

func plain(address, value string) drift.Item {
	family, _, isInstance := strings.Cut(address, "[")
	item := drift.Item{Address: address, Action: drift.Update, Risk: drift.Low, Changes: []drift.Change{{Path: "size", After: value}}}
	if isInstance {
		item.Family = family + "[*]"
	}
	return item
}

func issueOf(items ...drift.Item) record.Record {
	return record.Record{Identity: record.Identity{Kind: record.Target, Key: "net"}, Report: drift.Report{Items: items}}
}

// tick ticks the boxes at these positions.
func tick(r record.Record, positions ...int) record.Approvals {
	var keys []string
	for _, at := range positions {
		keys = append(keys, r.Criteria()[at].Key)
	}
	return r.Approvals(r.Shown(func(c record.Criterion) bool { return slices.Contains(keys, c.Key) }))
}

// boxes draws the checklist: x for a ticked box and - for an empty one. The last two are the apply and the clean scan.
func boxes(r record.Record, approved record.Approvals) string {
	var marks string
	for _, criterion := range r.Criteria() {
		marks += map[bool]string{true: "x", false: "-"}[approved.Ticks(criterion)]
	}
	return marks
}

func TestATickCoversTheChangesThatItWasGivenFor(t *testing.T) {
	reworded := risky("a", "1")
	reworded.Notes[0].Checklist = "Nobody needs {address}"
	otherRule := risky("a", "1")
	otherRule.Notes[0].Rule = "data-loss"
	trio := []drift.Item{risky("d[0]", "1"), risky("d[1]", "1"), risky("d[2]", "1")}

	for name, c := range map[string]struct {
		before, after []drift.Item
		ticked        []int
		want          string
	}{
		"nothing changes":                 {[]drift.Item{risky("a", "1")}, []drift.Item{risky("a", "1")}, []int{0}, "x--"},
		"the box is reworded":             {[]drift.Item{risky("a", "1")}, []drift.Item{reworded}, []int{0}, "x--"},
		"the value is another":            {[]drift.Item{risky("a", "1")}, []drift.Item{risky("a", "2")}, []int{0}, "---"},
		"another rule asks":               {[]drift.Item{risky("a", "1")}, []drift.Item{otherRule}, []int{0}, "---"},
		"another item gets its own box":   {[]drift.Item{risky("a", "1")}, []drift.Item{risky("a", "1"), risky("b", "1")}, []int{0}, "x---"},
		"a shared box gains an item":      {[]drift.Item{plain("a", "1")}, []drift.Item{plain("a", "1"), plain("b", "1")}, []int{0}, "---"},
		"a shared box loses an item":      {[]drift.Item{plain("a", "1"), plain("b", "1")}, []drift.Item{plain("b", "1")}, []int{0}, "x--"},
		"a reviewed change loses its box": {[]drift.Item{risky("a", "1")}, []drift.Item{plain("a", "1")}, []int{0}, "x--"},
		"a reviewed change gains a box":   {[]drift.Item{plain("a", "1")}, []drift.Item{risky("a", "1")}, []int{0}, "---"},
		"a row unfolds":                   {trio, trio[:2], []int{0}, "xx--"},
		"a row gains a member":            {trio[:2], trio, []int{0, 1}, "---"},
		"the apply was ticked":            {[]drift.Item{plain("a", "1")}, []drift.Item{plain("a", "2")}, []int{1}, "-x-"},
		"a person ticks the scan's box":   {[]drift.Item{plain("a", "1")}, []drift.Item{plain("a", "1")}, []int{2}, "---"},
	} {
		approved := tick(issueOf(c.before...), c.ticked...)
		if got := boxes(issueOf(c.after...), approved); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestAckTicksReviewsAndNotTheApply(t *testing.T) {
	r := issueOf(risky("a", "1"), plain("b", "1"), plain("c", "1"))
	some, all := record.Approvals{}, record.Approvals{}
	some.Approve(r.Report.Items[:2])
	all.ApproveAll(r)
	if got := boxes(r, some) + " " + boxes(r, all); got != "x--- xx--" {
		t.Errorf("got %s", got)
	}
}

func TestAnApprovalWithNoTickedBoxIsCarried(t *testing.T) {
	r := issueOf(plain("a", "1"), plain("b", "1"))
	first := record.Approvals{}
	first.Approve(r.Report.Items[:1])
	second := r.Carrying(first).Approvals(nil)
	second.Approve(r.Report.Items[1:])
	if got := boxes(r, second); got != "x--" {
		t.Errorf("two acks that cover the box between them: got %s", got)
	}
	if unticked := r.Carrying(second).Approvals(nil); boxes(r, unticked) != "---" {
		t.Error("a stored copy overruled the person who unticked the box")
	}
}

func TestATickOnATrimmedIssueCoversWhatWasLeftOut(t *testing.T) {
	var items []drift.Item
	for i := range 10 {
		items = append(items, plain(fmt.Sprint("r", i), "1"))
	}
	room := record.Room{Rows: 3, PerRow: 3, ChangeBytes: 100, Entries: 3}
	approved := tick(issueOf(items...).Trim(room), 0)
	different := slices.Clone(items)
	different[9] = plain("r9", "2")
	if got := boxes(issueOf(items...).Trim(room), approved) + " " + boxes(issueOf(different...).Trim(room), approved); got != "x-- ---" {
		t.Errorf("got %s", got)
	}
}
