package puppet_test

import (
	"fmt"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/drift/redact"
)

func TestOnlyWhatChangesAHostIsDrift(t *testing.T) {
	t.Parallel()
	const site = `
class app (Integer $port = 80%s) {
  file { '/etc/app.conf': content => "port=${port}\n" }
  file { '/etc/stamp': content => inline_template('<%%= Time.now.to_f %%> <%%= Time.new.nsec %%> <%%= rand %%>') }
  file { '/etc/date': content => String(Timestamp()) }
}
class { 'app': port => $trusted['certname'] ? { 'moved.test' => %d, 'ignored.test' => %[2]d, default => 80 } }`
	r := newRepository(t, files{"manifests/site.pp": fmt.Sprintf(site, "", 80)})
	r.addNodes("same.test", "moved.test", "ignored.test")
	r.write(files{".driftbot.yaml": `
targets: [{name: fleet, engine: puppet, puppet: {baseline: {ref: deployed}}}]
ignore: [{address: "File[/etc/app.conf]", hosts: ignored.test}]`})
	r.deploy()
	r.write(files{"manifests/site.pp": fmt.Sprintf(site, ", Boolean $manage_package = false", 81)})
	report := r.scan()
	var got []string
	for _, item := range report.Items {
		got = append(got, item.Address+" on "+strings.Join(item.Hosts, ","))
	}
	equal(t, "items", got, []string{"File[/etc/app.conf] on moved.test", "Class[App] on moved.test"})
}

func TestDeclarationsAloneAreClean(t *testing.T) {
	t.Parallel()
	const rest = ` | Package[p]`
	for _, c := range []struct {
		before, after string
		want          drift.Status
	}{
		{`Class[App] "port": 80`, `Class[App] "port": 80, "manage": false | Class[Empty] | Anchor[a]`, drift.Clean},
		{`File[/a]`, `File[/a] "require": "Package[p]", "backup": false`, drift.Clean},
		{`File[/a] "replace": false`, `File[/a] "replace": true`, drift.Drifted},
		{`File[/a]`, `File[/a] "require": "Package[p]", "mode": "0600"`, drift.Drifted},
		{`Thing[a]`, `Thing[a] "backup": false`, drift.Drifted},
		{`Class[App] "ip": 1`, `Class[App] "ip": 2 | Host[a] "ip": "192.0.2.1"}, "exported": true, "unused": {`, drift.Drifted},
	} {
		equal(t, c.after, compareResources(t, c.before+rest, c.after+rest, redact.Safe).Status, c.want)
	}
}

func TestARefreshOfAnUnknownTypeIsNotChecked(t *testing.T) {
	t.Parallel()
	const rest = `, "notify": ["Docker_compose[app]", "File[/b]"] | Docker_compose[app] | File[/b]`
	report := compareResources(t, `File[/a] "content": "1"`+rest, `File[/a] "content": "2"`+rest, redact.Safe)
	equal(t, "gaps", len(report.NotChecked), 1)
	contains(t, asJSON(report.NotChecked), "Docker_compose[app]", "refresh")
}

func TestAStoredReportWithNoResourceComparesNothing(t *testing.T) {
	t.Parallel()
	for total, want := range map[int]bool{7: true, 8: false} {
		report := readSaved(fmt.Appendf(nil, `{"certname": "a.test", "status": "unchanged", "resource_events": {"data": []},
			"metrics": {"data": [{"category": "time", "name": "total", "value": 1}, {"category": "resources", "name": "total", "value": %d}]}}`, total), redact.Safe)
		equal(t, "unchecked", unchecked(report, "Package[nginx]", drift.Unknown, "a.test"), want)
	}
}
