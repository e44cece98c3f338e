package record_test

import (
	"errors"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/issue/record"
)

func TestFindSaysWhatIsWrong(t *testing.T) {
	id := record.Identity{Kind: record.Target, Key: "stacks/a b-->"}
	good := record.Record{Identity: id, Digest: "abc"}.Marker()
	other := record.Record{Identity: record.Identity{Kind: record.Target, Key: "other"}, Title: "Other"}.Marker()
	bomb := record.Record{Identity: id, Digest: strings.Repeat("a", 17<<20)}.Marker()
	for name, c := range map[string]struct {
		body string
		want error
	}{
		"whole":                   {id.Heading() + "\r\ntext\r\n" + good + "\r\n", nil},
		"another's pasted inside": {id.Heading() + "\n" + other + "\n" + good, nil},
		"another's heading above": {record.Identity{Kind: record.Target, Key: "other"}.Heading() + "\n" + good, nil},
		"none":                    {"text", record.ErrNone},
		"quoted":                  {"> " + good + "\n`" + good + "`", record.ErrNone},
		"cut":                     {good[:len(good)-12], record.ErrDamaged},
		"only the heading":        {id.Heading(), record.ErrDamaged},
		"too large unpacked":      {bomb, record.ErrDamaged},
		"newer":                   {strings.Replace(good, ":v1 ", ":v2 ", 1), record.ErrNewer},
	} {
		found, err := record.Find("", c.body)
		if !errors.Is(err, c.want) || !errors.Is(err, record.ErrNone) && found.Identity != id || err == nil && found.Digest != "abc" {
			t.Errorf("%s: got %v and %+v, want %v", name, err, found.Identity, c.want)
		}
	}
}

// Issues store these, so a change would wipe every tick and announce every item as new.
func TestIdentitiesNeverChange(t *testing.T) {
	item := drift.Item{Address: "aws_instance.web", Action: drift.Update, Changes: []drift.Change{{Path: "size", Kind: drift.Modified, Before: "5", After: "2"}}}
	if got := item.ID() + " " + item.Fingerprint(); got != "e2bf3e7bb3ee c0e451191f5c" {
		t.Errorf("got %s", got)
	}
}

func FuzzMarker(f *testing.F) {
	f.Add(record.Record{Identity: record.Identity{Kind: record.Target, Key: "a"}, Members: []string{"b"}}.Marker(), "stacks/a")
	f.Fuzz(func(t *testing.T, body, key string) {
		found, _ := record.Find("", body)
		found.Identity = record.Identity{Kind: record.Target, Key: "k" + key}
		found.Criteria()
		marker := found.Trim(record.Room{Rows: 1, PerRow: 3}).Marker()
		if again, err := record.Find("", marker); err != nil || again.Identity != found.Identity || strings.Index(marker, "-->") != len(marker)-3 {
			t.Fatalf("%q came back as %+v, %v", marker, again.Identity, err)
		}
	})
}
