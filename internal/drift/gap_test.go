package drift

import "testing"

func TestWhatAGapHides(t *testing.T) {
	task := func(address string) Item { return Item{Address: address, Hosts: []string{"a"}} }
	for name, c := range map[string]struct {
		gap   Gap
		item  Item
		hides bool
	}{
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
