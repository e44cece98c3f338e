package drift

import (
	"fmt"
	"strings"
	"testing"

	"driftbot/internal/text/prose"
)

func TestWordsAreResolvedToFindings(t *testing.T) {
	long := strings.Repeat("long-", 60)
	var items []Item
	for _, row := range [][3]string{
		{"b.main", "bucket", "prod"}, {"q.main", "queue", "prod"}, {"q.odd", "queue", "b.main"}, {"q.long", "queue", long},
		{"r.www", "DNS record", "www.example.test A"}, {"r.any", "DNS record", "*.main"},
		{"Package[nginx]", "package", "nginx"}, {"Package[nginx]", "package", "nginx"}, {"Package[curl]", "package", "curl"},
		{"null_resource.x", "", ""},
	} {
		items = append(items, Item{Address: row[0], Object: Object{Kind: row[1], Name: row[2]}})
	}
	for words, want := range map[string]string{
		"prod":                                "ambiguous",
		"bucket|prod|Queue|prod":              "[b.main] [q.main]",
		"bucket prod":                         "[b.main]",
		"bucket `prod`":                       "[b.main]",
		"bucket|b.main":                       "[b.main]",
		"b.main":                              "[b.main]",
		"queue|b.main":                        "[q.odd]",
		"*.main":                              "[b.main q.main]",
		"dns|record|*.main":                   "[r.any]",
		"DNS|record|www.example.test|A|curl":  "[r.www] [Package[curl]]",
		"www.example.test A|null_resource.x":  "[r.www] [null_resource.x]",
		"Package|nginx":                       "[Package[nginx]]",
		"Package":                             "[Package[curl] Package[nginx]]",
		"bucket|nginx":                        "[]",
		"pro*|PROD|bucket|":                   "[] [] [] []",
		prose.ClipName(long) + "|queue|nginx": "[q.long] []",
	} {
		var got []string
		for _, match := range Resolve(strings.Split(words, "|"), items) {
			if match.IsAmbiguous() {
				got = append(got, "ambiguous")
			} else {
				got = append(got, fmt.Sprint(match.Addresses()))
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q means %v, want %s", words, got, want)
		}
	}
}
