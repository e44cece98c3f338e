package catalog_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"driftbot/internal/drift/diff"
	"driftbot/internal/hazard/catalog"
)

func eachProvider(t *testing.T, test func(t *testing.T, name string, provider *catalog.Provider)) {
	for _, name := range catalog.Providers() {
		t.Run(name, func(t *testing.T) {
			provider, err := catalog.Load(name)
			if err != nil {
				t.Fatal(err)
			}
			test(t, name, provider)
		})
	}
}

// A trial is an entry's example, at one of the attributes that it names.
type trial struct {
	resourceType, path string
	// beside is the name that stands beside the value, if any.
	beside   string
	from, to any
}

func (c trial) String() string {
	return fmt.Sprintf("%s.%s%s from %v to %v", c.resourceType, c.path, c.beside, c.from, c.to)
}

// resource puts the value at the path, with each block in a list as a plan has it.
func (c trial) resource(value any) any {
	names := strings.Split(strings.TrimPrefix(c.path, "."), ".")
	block := map[string]any{names[len(names)-1]: value, "unchanged": "a"}
	if c.beside != "" {
		block["name"] = c.beside
	}
	for _, name := range slices.Backward(names[:len(names)-1]) {
		block = map[string]any{name: []any{block}}
	}
	text, _ := json.Marshal(block)
	return diff.Decode(string(text))
}

func (c trial) readings() []catalog.Reading {
	var readings []catalog.Reading
	for _, leaf := range diff.Compare(diff.Input{Before: c.resource(c.from), After: c.resource(c.to), Blocks: true}) {
		readings = append(readings, catalog.TypeOf(c.resourceType).Read(leaf)...)
	}
	return readings
}

func (c trial) reversed() trial {
	c.from, c.to = c.to, c.from
	return c
}

func trialAt(example catalog.Example) trial {
	resourceType, path, _ := strings.Cut(example.At, ".")
	return trial{resourceType: resourceType, path: path, from: example.From, to: example.To}
}

func trialsOf(provider string, setting catalog.Setting) []trial {
	if setting.IsByWords() {
		return []trial{trialAt(setting.Example)}
	}
	types := slices.Clone(setting.Type)
	if len(types) == 0 {
		types = []string{strings.Replace(provider, catalog.AnyProvider, "acme", 1) + "_gadget"}
	}
	var trials []trial
	for _, pattern := range types {
		c := trial{resourceType: strings.ReplaceAll(pattern, "*", "x"), from: setting.Example.From, to: setting.Example.To}
		for _, attribute := range setting.Attribute {
			c.path = strings.ReplaceAll(attribute, "*", "inside")
			trials = append(trials, c)
		}
		for _, key := range setting.Key {
			c.path = "annotations"
			trials = append(trials, trial{resourceType: c.resourceType, path: c.path, from: map[string]any{key: c.from}, to: map[string]any{key: c.to}})
		}
		for _, name := range setting.Named {
			c.path = "parameter.value"
			c.beside = name
			trials = append(trials, c)
		}
	}
	return trials
}

// check holds an example to its entry: it goes to the weaker side, and the way back does not.
func check(t *testing.T, c trial, means catalog.Meaning, hasSide bool) {
	t.Helper()
	known := catalog.TypeOf(c.resourceType)
	meanings := []catalog.Meaning{means}
	if means == catalog.Scope || means == catalog.Exclusion || means == catalog.Itself {
		meanings = append(meanings, known.Guards, catalog.Restriction, catalog.Running)
	}
	if means == catalog.Name || means == catalog.Tag { // the example is one that only people read
		meanings = []catalog.Meaning{catalog.Cosmetic}
	}
	has := func(c trial, direction catalog.Direction) bool {
		return slices.ContainsFunc(c.readings(), func(r catalog.Reading) bool {
			return r.Direction == direction && slices.Contains(meanings, r.Meaning)
		})
	}
	if means == catalog.Scope && known.Class == catalog.Guard && !known.Has(catalog.Excludes) { // there, wider is safer
		c = c.reversed()
	}
	isClear := func(r catalog.Reading) bool { return r.Direction != catalog.Unclear }
	switch {
	case means == catalog.Unknown:
		if slices.ContainsFunc(c.readings(), isClear) {
			t.Errorf("%s is read as %v, and should be left unknown", c, c.readings())
		}
	case !hasSide:
		if !has(c, catalog.Sideways) {
			t.Errorf("%s is read as %v, and not as %s", c, c.readings(), means)
		}
	case !has(c, catalog.Weaker):
		t.Errorf("%s is read as %v, and not as weaker %s", c, c.readings(), means)
	case has(c.reversed(), catalog.Weaker) && c.to != nil && len(diff.Scalars(c.from)) != len(diff.Scalars(c.to)):
		t.Errorf("%s is weaker both ways", c)
	}
}

func TestEachSettingHoldsForItsExample(t *testing.T) {
	eachProvider(t, func(t *testing.T, name string, provider *catalog.Provider) {
		for _, setting := range provider.Settings {
			for _, c := range trialsOf(name, setting) {
				check(t, c, setting.Means, setting.HasSide())
			}
		}
		for _, ladder := range provider.Ladders {
			c := trialAt(ladder.Example)
			c.resourceType = "acme_gadget"
			c.path = "choice"
			check(t, c, ladder.Means, true)
		}
	})
}

func TestEachStartHoldsForItsValues(t *testing.T) {
	eachProvider(t, func(t *testing.T, name string, provider *catalog.Provider) {
		for _, start := range provider.Starts {
			if !start.Means.IsProtection() && start.Means != catalog.Endpoint && start.Means != catalog.Unknown {
				t.Errorf("%v has a meaning that no rule reads", start)
			}
			setting := catalog.Setting{Type: start.Type, Attribute: start.Attribute}
			for _, c := range trialsOf(name, setting) {
				for _, value := range start.Is {
					leaves := diff.Compare(diff.Input{After: c.resource(strings.ReplaceAll(value, "*", "x")), Blocks: true})
					isRead := func(leaf diff.Leaf) bool { return catalog.TypeOf(c.resourceType).StartsWith(leaf) == start.Means }
					if !slices.ContainsFunc(leaves, isRead) {
						t.Errorf("a new %s with %s = %s is not read as %s", c.resourceType, c.path, value, start.Means)
					}
				}
			}
		}
	})
}

func TestEachTypeEntryHoldsForItsTypes(t *testing.T) {
	eachProvider(t, func(t *testing.T, _ string, provider *catalog.Provider) {
		for _, entry := range provider.Types {
			names := slices.Clone(entry.Type)
			if len(entry.Words) > 0 {
				names = []string{entry.Example}
			}
			for _, name := range names {
				known := catalog.TypeOf(strings.ReplaceAll(name, "*", "x"))
				if entry.As != "" && known.NameFor(map[string]any{entry.When: entry.Is[0]}) != entry.As {
					t.Errorf("%q is not known as %s", name, entry.As)
				}
				if entry.Class != "" && known.Class != entry.Class || entry.Guards != "" && known.Guards != entry.Guards {
					t.Errorf("%q is of the class %q and guards %q, so another entry hides this one", name, known.Class, known.Guards)
				}
			}
		}
	})
}

func TestEntriesUseOnlyKnownTerms(t *testing.T) {
	eachProvider(t, func(t *testing.T, name string, provider *catalog.Provider) {
		isOwn := func(types catalog.List) bool {
			return name == catalog.AnyProvider || !slices.ContainsFunc(types, func(pattern string) bool { return !strings.HasPrefix(pattern, name+"_") })
		}
		for _, entry := range provider.Types {
			isUnknown := func(trait catalog.Trait) bool { return !slices.Contains(catalog.Traits, trait) }
			switch {
			case (len(entry.Type) == 0) == (len(entry.Words) == 0), !isOwn(entry.Type):
				t.Errorf("%v needs either words, or types of its folder's provider", entry)
			case entry.Class != "" && !slices.Contains(catalog.Classes, entry.Class), slices.ContainsFunc(entry.Traits, isUnknown):
				t.Errorf("%v has an unknown class or trait", entry)
			case entry.Guards != "" && (entry.Class != catalog.Guard || !entry.Guards.IsProtection()):
				t.Errorf("%v may guard only a protection, and only with the class guard", entry)
			}
		}
		for _, setting := range provider.Settings {
			hasWords := len(setting.Words)+len(setting.Ends)+len(setting.Under) > 0
			switch {
			case hasWords != setting.IsByWords(), !isOwn(setting.Type):
				t.Errorf("%v needs either words or attributes, and types of its folder's provider", setting)
			case !slices.Contains(catalog.Meanings, setting.Means), setting.Safe != "" && !slices.Contains(catalog.Sides, setting.Safe):
				t.Errorf("%v has an unknown meaning or side", setting)
			case setting.HasSide() == slices.Contains(sideless, setting.Means):
				t.Errorf("%v: only %v have no safe side", setting, sideless)
			}
		}
	})
}

var sideless = []catalog.Meaning{
	catalog.Expiry, catalog.VersionExpiry, catalog.MachineSize, catalog.Release, catalog.EngineVersion, catalog.ClusterVersion,
	catalog.Destination, catalog.Recipient, catalog.Threshold, catalog.Cosmetic, catalog.Name, catalog.Tag, catalog.Tuning, catalog.Unknown,
}

func TestWordsAreReadTogether(t *testing.T) {
	weaker := func(meaning catalog.Meaning) []catalog.Reading {
		return []catalog.Reading{{Meaning: meaning, Direction: catalog.Weaker}}
	}
	for _, c := range []struct {
		trial
		want []catalog.Reading
	}{
		{trial{"acme_api", "disable_logging", "", false, true}, weaker(catalog.Logging)},
		{trial{"acme_api", "logging_disabled", "", false, true}, weaker(catalog.Logging)},
		{trial{"acme_api", "logging.disabled", "", false, true}, weaker(catalog.Logging)},
		{trial{"acme_api", "insecure_skip_verify", "", false, true}, weaker(catalog.Encryption)},
		{trial{"acme_api", "disallowInsecure", "", true, false}, weaker(catalog.Encryption)},
		{trial{"acme_api", "setting.value", "require_ssl", "on", "off"}, weaker(catalog.Encryption)},
		{trial{"acme_api", "ssl", "", "strict", "flexible"}, weaker(catalog.Encryption)},
		{trial{"acme_api", "paused", "", false, true}, weaker(catalog.Running)},
		{trial{"acme_waf_rule", "paused", "", false, true}, weaker(catalog.Detection)},
		{trial{"acme_waf_rule", "action", "", "block", "log"}, weaker(catalog.Detection)},
		{trial{"acme_audit_log", "filter", "", "a", "a AND b"}, weaker(catalog.Audit)},
		{trial{"acme_api", "logging", "", []any{map[string]any{"bucket": "logs"}}, nil}, weaker(catalog.Logging)},
		{trial{"acme_alarm", "threshold", "", 80, 100000}, []catalog.Reading{{Meaning: catalog.Threshold, Direction: catalog.Sideways}}},
		// None of these is known, whatever its words are.
		{trial{"acme_api", "log_prefix_format", "", "a", "b"}, nil},
		{trial{"acme_api", "admin_username", "", nil, "admin"}, nil},
		{trial{"acme_api", "environment", "", map[string]any{"tls": true}, map[string]any{"tls": false}}, nil},
		{trial{"acme_waf", "threshold", "", 80, 1000}, nil},
	} {
		if got := c.readings(); !slices.Equal(got, c.want) {
			t.Errorf("%s is read as %v, want %v", c.trial, got, c.want)
		}
	}
}

func TestATypeGoesByItsLastWords(t *testing.T) {
	for name, want := range map[string]catalog.Class{
		"acme_bucket": catalog.HoldsData, "acme_bucket_v2": catalog.HoldsData, "acme_bucket_policy": catalog.Access,
		"acme_bucket_logging_configuration": catalog.Guard, "acme_database_configuration": catalog.Configures,
		"acme_route_table_association": catalog.CarriesTraffic, "acme_bucket_thing": "", "acme_gadget_frobnicator": "",
	} {
		if got := catalog.TypeOf(name).Class; got != want {
			t.Errorf("%s is of the class %q, want %q", name, got, want)
		}
	}
	for name, want := range map[string]bool{"acme_database_configuration": true, "acme_editor_settings": false, "acme_frobnicator": true} {
		if got := catalog.TypeOf(name).Governs(); got != want {
			t.Errorf("%s governs: %t, want %t", name, got, want)
		}
	}
}
