package puppet_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"driftbot/internal/drift"
	"driftbot/internal/drift/redact"
	"driftbot/internal/scan"
	"driftbot/internal/scan/engine"
)

const (
	sensitiveFile = "File[/srv/demo/d/secret.conf]"
	madeUpKey     = "a made-up key for this test"
)

func TestTheCatalogTellsTwoChangesToASensitiveParameterApart(t *testing.T) {
	t.Parallel()
	r := newRepository(t, files{"reports/tiny1.yaml": string(testdata(t, "reports/drift.last_run_report.yaml"))})
	r.options.Now = func() time.Time { return time.Date(2026, 12, 26, 0, 0, 0, 0, time.UTC) }
	r.options.FingerprintKey = madeUpKey
	r.addNodes("tiny1.example.test")
	r.configure("facts: facts, baseline: {ref: deployed}, reports: {path: reports}")
	deployed := func(secret, other string) drift.Item {
		r.write(files{"manifests/site.pp": "file { '/srv/demo/d/secret.conf': content => Sensitive('" + secret + "') }\n" +
			"file { '/srv/other': content => Sensitive('" + other + "') }"})
		r.deploy()
		report := r.scan()
		lacks(t, asJSON(report), "CANARY")
		return itemOf(t, report, sensitiveFile)
	}
	first := deployed("CANARY-one", "CANARY-a")
	equal(t, "what stays unknown", first.Withheld, drift.WithheldLive)
	equal(t, "the same after another commit", first.SameChange(deployed("CANARY-one", "CANARY-b")), true)
	second := deployed("CANARY-two", "CANARY-b")
	equal(t, "the same with another value", first.SameChange(second), false)
	equal(t, "its attribute differs", first.Changes[0].Keyed.Contradicts(second.Changes[0].Keyed), true)
}

func sensitiveItem(t *testing.T, key string, replacements ...string) drift.Item {
	t.Helper()
	text := strings.NewReplacer(replacements...).Replace(string(testdata(t, "reports/drift.last_run_report.yaml")))
	options := scan.Options{Values: redact.Safe, Now: time.Now, FingerprintKey: key}
	return itemOf(t, anywhere().ReadSaved("", []engine.File{saved("saved", []byte(text))}, options).Reports[0], sensitiveFile)
}

func TestTheCodesVersionTellsThemApartWhereThereIsNoCatalog(t *testing.T) {
	t.Parallel()
	const version = "configuration_version: 1798199453"
	for _, c := range []struct {
		first, second string
		isSame        bool
		unknown       drift.Withheld
	}{
		{version, "configuration_version: 1798199999", true, drift.WithheldAll},
		{"configuration_version: pm1-production-1798199453", "configuration_version: pm1-production-1798199999", true, drift.WithheldAll},
		{"configuration_version: pm1-production-4f2a9c1d", "configuration_version: pm2-production-4f2a9c1d", true, drift.WithheldLive},
		{"configuration_version: pm1-production-4f2a9c1d", "configuration_version: pm1-production-77be01aa", false, drift.WithheldLive},
		{version + "\ncode_id: one", "configuration_version: 1798199999\ncode_id: one", true, drift.WithheldLive},
		{version + "\ncode_id: one", version + "\ncode_id: two", false, drift.WithheldLive},
	} {
		first := sensitiveItem(t, madeUpKey, version, c.first)
		equal(t, c.first+" is as "+c.second, first.SameChange(sensitiveItem(t, madeUpKey, version, c.second)), c.isSame)
		equal(t, "what stays unknown with "+c.first, first.Withheld, c.unknown)
		equal(t, "and with no key", sensitiveItem(t, "", version, c.first).Withheld, drift.WithheldAll)
	}
}

func TestAHiddenValueBesideAWithheldOneIsStillToldApart(t *testing.T) {
	t.Parallel()
	const lastOfEvent = "      redacted: true\n      corrective_change: false\n"
	with := func(token string) drift.Item {
		event := "    - {property: token, previous_value: " + token + ", desired_value: CANARY-wanted, status: noop}\n"
		return sensitiveItem(t, madeUpKey, lastOfEvent, lastOfEvent+event)
	}
	first := with("CANARY-one")
	equal(t, "all are hidden", slices.ContainsFunc(first.Changes, func(c drift.Change) bool { return !c.IsHidden() }), false)
	equal(t, "the same", first.SameChange(with("CANARY-two")), false)
}
