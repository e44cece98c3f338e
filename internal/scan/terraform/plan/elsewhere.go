package plan

import (
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"driftbot/internal/drift/diff"
)

// SetAsideMoved takes out the changes that come only from planning in this folder, in place of the one that was applied from. It returns their addresses.
func (p *Plan) SetAsideMoved(folder string) (addresses []string) {
	setAside := func(c *change) bool {
		if c.Importing != nil || !strings.Contains(string(c.After), folder) || !differsOnlyBy(folder, value(c.Before), value(c.After), value(c.AfterUnknown)) {
			return false
		}
		c.Actions, c.After, c.AfterUnknown, c.AfterSensitive, c.ReplacePaths = []string{"no-op"}, c.Before, nil, c.BeforeSensitive, nil
		return true
	}
	for at := range p.Changes {
		c := &p.Changes[at]
		if followsFromValues := c.Reason == "" || c.Reason == "replace_because_cannot_update"; c.managed() && followsFromValues && setAside(&c.Change) {
			c.Reason = ""
			addresses = append(addresses, c.Address)
		}
	}
	for name, output := range p.Outputs {
		if setAside(&output) {
			p.Outputs[name] = output
			addresses = append(addresses, "output."+name)
		}
	}
	return addresses
}

func differsOnlyBy(folder string, before, after, unknown any) bool {
	if unknown == true {
		return true
	}
	switch after := after.(type) {
	case string:
		old, isText := before.(string)
		anywhere := strings.ReplaceAll(regexp.QuoteMeta(after), regexp.QuoteMeta(folder), "(/.*)?")
		isSame, _ := regexp.MatchString("^"+anywhere+"$", old)
		return isText && (old == after || isSame)
	case []any:
		old, _ := before.([]any)
		if len(old) != len(after) {
			return false
		}
		for at := range after {
			if !differsOnlyBy(folder, old[at], after[at], diff.Child(unknown, diff.Index(at))) {
				return false
			}
		}
		return true
	case map[string]any:
		old, isMap := before.(map[string]any)
		marks, _ := unknown.(map[string]any)
		keys := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(after))
		return (isMap || len(after) == 0) && !slices.ContainsFunc(keys, func(key string) bool { return !differsOnlyBy(folder, old[key], after[key], marks[key]) })
	}
	return reflect.DeepEqual(before, after)
}
