package drift

import "testing"

func TestWhatAGapHides(t *testing.T) {
	task := func(address string) Item { return Item{Address: address, Hosts: []string{"a"}} }
	stray := func(address string) Item { return Item{Address: address, Within: Unmanaged} }
	searched := Gap{What: Unmanaged, Inside: true, Besides: []string{"* shop/*"}}
	for name, c := range map[string]struct {
		gap   Gap
		item  Item
		hides bool
	}{
		"a searched namespace":       {searched, stray("Secret shop/a"), false},
		"another namespace":          {searched, stray("Secret workshop/a"), true},
		"a binding":                  {searched, stray("ClusterRoleBinding shop"), true},
		"an instance":                {Gap{What: "x.y"}, Item{Address: "x.y[0]"}, true},
		"a module's resource":        {Gap{What: "module.m"}, Item{Address: "module.m.x.y"}, true},
		"a longer name":              {Gap{What: "x.y"}, Item{Address: "x.y2"}, false},
		"a task of the same name":    {Gap{What: "Copy"}, task("Copy (2)"), false},
		"another host":               {Gap{What: "Copy", Hosts: []string{"b"}}, task("Copy"), false},
		"a task that was seen":       {Gap{Wide: true, Besides: []string{"Copy"}}, task("Copy"), false},
		"a task named like that one": {Gap{Wide: true, Besides: []string{"Copy"}}, task("Copy (2)"), true},
	} {
		if got := c.gap.Hides(c.item, c.item.Places()[0]); got != c.hides {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestAReportThatNamesNoSearchMadeNone(t *testing.T) {
	stray := Item{Address: "Secret shop/a", Within: Unmanaged}
	silent := Report{}
	searching := silent
	searching.NotChecked = []Gap{{What: Unmanaged}}
	if older := (Report{SearchAssumed: true}); !silent.OmitsSearch(stray) || searching.OmitsSearch(stray) || older.OmitsSearch(stray) || silent.OmitsSearch(Item{Address: "a"}) {
		t.Error("only a new report with no word of a search leaves an object in no code unchecked")
	}
}
