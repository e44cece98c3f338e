package puppet_test

import (
	"fmt"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/drift/redact"
)

// catalogOf writes resources, given as `Type[title] "parameter": value, ...` and joined by " | ", as a catalog.
func catalogOf(resources string) []byte {
	entries := []string{`{"type": "Stage", "title": "main"}`}
	for resource := range strings.SplitSeq(resources, " | ") {
		if ref, parameters, found := strings.Cut(resource, "]"); found {
			kind, title, _ := strings.Cut(ref, "[")
			entries = append(entries, fmt.Sprintf(`{"type": %q, "title": %q, "parameters": {%s}}`, kind, title, parameters))
		}
	}
	return []byte(`{"name": "node", "resources": [` + strings.Join(entries, ",") + `]}`)
}

func compareResources(t *testing.T, before, after string, values redact.Mode) drift.Report {
	t.Helper()
	report := compareSaved(catalogOf(before), catalogOf(after), values)
	if report.Error != "" {
		t.Fatal(report.Error)
	}
	return report
}

func TestSmallDifferencesAreKept(t *testing.T) {
	t.Parallel()
	for _, c := range [][2]string{
		{`"content": "a"`, `"content": "a\n"`},
		{`"content": "a\n"`, `"content": "a\r\n"`},
		{``, `"content": ""`},
		{`"content": "{\"a\": 1}"`, `"content": "{\"a\":  1}"`},
		{`"content": "a: 1\nb: 2\n"`, `"content": "a: \"1\"\nb: 2\n"`},
		{`"size": 9007199254740992`, `"size": 9007199254740993`},
		{`"search": ["/bin", "/sbin"]`, `"search": ["/sbin", "/bin"]`},
		{`"search": "/bin"`, `"search": ["/bin", "/sbin"]`},
		{``, `"members": []`},
		{`"options": {"a": ""}`, `"options": {}`},
		{`"path": "/a"`, `"path": "/b"`},
		{"\"content\": \"\xfe\"", "\"content\": \"\xff\""},
		{`"content": {"__ptype": "Binary", "__pvalue": "/wA="}`, `"content": {"__ptype": "Binary", "__pvalue": "/wE="}`},
	} {
		for _, values := range redact.Modes {
			if item := itemOf(t, compareResources(t, "File[f] "+c[0], "File[f] "+c[1], values), "File[f]"); len(item.Changes) == 0 {
				t.Errorf("%s against %s names no change under %s", c[0], c[1], values)
			}
		}
	}
}

func TestCopiesOfHiddenValuesStayHidden(t *testing.T) {
	t.Parallel()
	const sensitive = `{"__ptype": "Sensitive", "__pvalue": "canary-value"}`
	for _, after := range []string{
		`Class[App] "key": ` + sensitive + ` | Exec[run canary-value] "notify": "Service[canary-value]" | Service[canary-value]`,
		`Class[App] "word": "canary-value" | File[/a] "show_diff": false, "content": "login canary-value now"`,
		`Class[App] "db_password": "canary-value" | File[/a] "content": "connect with canary-value"`,
		`Exec[e] "command": ["/bin/login", ` + sensitive + `] | File[/a] "content": "canary-value"`,
	} {
		report := compareResources(t, `Class[App] | Service[canary-value]`, after+` | Service[canary-value]`, redact.All)
		hasStatus(t, report, drift.Drifted)
		lacks(t, asJSON(report), "canary-value")
	}
}

func TestAHiddenFilesPlainWordsAreNotMaskedInTitles(t *testing.T) {
	t.Parallel()
	const hidden = `File[/etc/kubernetes/a] "show_diff": false, "content": "cluster: kubernetes\npassword: canaryword\n" | File[/b] "content": "canaryword"`
	report := compareResources(t, "", hidden, redact.All)
	equal(t, "items", addresses(report), []string{"File[/b]", "File[/etc/kubernetes/a]"})
	lacks(t, asJSON(report), "canaryword")
}

func TestExportedResourcesChangeNothingOnTheirOwnNode(t *testing.T) {
	t.Parallel()
	report := compareResources(t, "", `Host[a] "ip": "192.0.2.1"}, "exported": true, "unused": {`, redact.Safe)
	hasStatus(t, report, drift.Clean)
	equal(t, "not checked", report.NotChecked[0].What, "Host[a]")
}

func TestManyLikeChangesFoldAndFewKeepTheirNames(t *testing.T) {
	t.Parallel()
	users := func(count int, shell string) string {
		var all []string
		for i := range count {
			all = append(all, fmt.Sprintf(`User[u%d] "shell": %q`, i, shell))
		}
		return strings.Join(all, " | ")
	}
	for count, rows := range map[int]int{4: 4, 700: 1} {
		equal(t, "rows", len(drift.Groups(compareResources(t, users(count, "/bin/sh"), users(count, "/bin/bash"), redact.Safe).Items)), rows)
	}
}
