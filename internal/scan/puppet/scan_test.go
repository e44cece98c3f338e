package puppet_test

import (
	"context"
	"crypto/sha256"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"driftbot/internal/cli/builtin"
	"driftbot/internal/config"
	"driftbot/internal/drift"
	"driftbot/internal/drift/redact"
	"driftbot/internal/lab"
	"driftbot/internal/scan"
	"driftbot/internal/scan/puppet"
)

// snapshot maps every file under dir to its content.
func snapshot(t *testing.T, dir string) map[string]string {
	all := map[string]string{}
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			data, err := os.ReadFile(path)
			all[path] = string(data)
			return err
		}
		return err
	}))
	return all
}

func TestTheExampleDriftsAndComesClean(t *testing.T) {
	t.Parallel()
	r := newRepository(t, nil)
	r.copy(filepath.Join(lab.Root(), "examples", "puppet"))
	r.deploy()
	r.write(files{"data/roles/web.yaml": "profile::web::port: 8443\n", "site-modules/profile/files/sshd_config": "PermitRootLogin yes\n"})
	r.options.Values = redact.All
	untouched := sha256.Sum256([]byte(asJSON(snapshot(t, r.root))))

	report := r.scan()
	hasStatus(t, report, drift.Drifted)
	equal(t, "items", addresses(report), []string{"Class[Profile::Web]", "File[/etc/nginx/conf.d/site.conf]", "File[/etc/ssh/sshd_config]"})
	site := itemOf(t, report, "File[/etc/nginx/conf.d/site.conf]")
	web := []string{"web1.example.test", "web2.example.test"}
	equal(t, "hosts", site.Hosts, web)
	contains(t, site.Changes[0].Diff, "-  listen 8080;\n+  listen 8443;\n")
	equal(t, "place", []any{site.File, site.Line}, []any{"site-modules/profile/manifests/web.pp", 3})
	equal(t, "refresh", report.Refreshes[0], drift.Refresh{Address: "Service[nginx]", Effect: drift.Restart, Because: []string{site.Address}, Hosts: web})
	equal(t, "restarts", report.Restarts, []string{"Service[nginx]", "Service[ssh]"})
	equal(t, "nodes with equal figures", report.Nodes[0].Names, web)
	contains(t, report.Tool, "Puppet ")
	equal(t, "the working copy and .git", sha256.Sum256([]byte(asJSON(snapshot(t, r.root)))), untouched)

	r.deploy()
	hasStatus(t, r.scan(), drift.Clean)
}

func TestCompilingTheWorkerGivesItsFigures(t *testing.T) {
	t.Parallel()
	r := newWorkers(t, "worker1014.*, tiny*")
	r.options.Values = redact.All
	report := r.scan()
	hasStatus(t, report, drift.Drifted)
	equal(t, "figures", report.Nodes[0], drift.Nodes{Names: []string{"worker1014.example.test"}, Catalog: workerFigures})
	equal(t, "restarts", report.Restarts, expectations(t)["worker"].Refreshed.Existing)
	equal(t, "not checked, since it has only a notify", []any{len(report.NotChecked), report.NotChecked[0].What}, []any{1, "tiny1.example.test"})
	lacks(t, asJSON(report), "CANARY")
}

func TestEditsToServedFilesShow(t *testing.T) {
	t.Parallel()
	const more = `
file { '/etc/tree': source => 'puppet:///modules/app/tree', recurse => true }
file { '/etc/first': source => ['puppet:///modules/app/override', 'puppet:///modules/app/same.conf'] }
file { '/etc/logo': source => 'puppet:///modules/app/logo' }
file { '/etc/lost': source => 'puppet:///modules/app/lost' }
file { '/etc/private': source => 'puppet:///modules/app/private', show_diff => false }
file { '/etc/mounted': source => 'puppet:///volatile/a' }
file { '/etc/header': content => template('app/header.erb') }
`
	const folder = "puppet/modules/app/"
	r := newRepository(t, files{".driftbot.yaml": "targets: [{path: puppet, values: all, puppet: {facts: ../facts, baseline: {ref: deployed}}}]"})
	r.addNodes("a.example.test")
	revise := func(name string, content files) {
		lab.Run(t, ".", "cp", "-R", "testdata/source/"+name+"/.", filepath.Join(r.root, "puppet"))
		content["puppet/manifests/site.pp"] = string(testdata(t, "source/"+name+"/manifests/site.pp")) + more
		r.write(content)
	}
	revise("before", files{
		folder + "files/tree/a": "1\n", folder + "files/logo": "\xff1", folder + "files/lost": "1", folder + "files/private": "CANARY one",
		folder + "templates/header.erb": "# <%= __FILE__ %>", ".gitattributes": "*.erb export-ignore",
	})
	r.deploy()
	revise("after", files{folder + "files/tree/a": "2\n", folder + "files/logo": "\xff2", folder + "files/override": "2", folder + "files/private": "CANARY two"})
	must(t, os.Remove(filepath.Join(r.root, folder, "files/lost")))

	report := r.scan()
	equal(t, "items", addresses(report), []string{"File[/etc/edited.conf]", "File[/etc/first]", "File[/etc/logo]", "File[/etc/lost]", "File[/etc/private]", "File[/etc/tree]"})
	equal(t, "restarts", report.Restarts, []string{"Service[app]"})
	equal(t, "file", itemOf(t, report, "File[/etc/tree]").File, "puppet/manifests/site.pp")
	contains(t, itemOf(t, report, "File[/etc/tree]").Changes[0].Diff, "-1\n+2\n")
	equal(t, "a lost source is noted", itemOf(t, report, "File[/etc/lost]").HasRule("source-missing"), true)
	contains(t, asJSON(report.NotChecked), "puppet:///volatile/a")
	lacks(t, asJSON(report), "CANARY")
}

func TestNodesThatFailAreNamedWithTheirErrorOnce(t *testing.T) {
	t.Parallel()
	const site = `
class strict (Enum[a] $word) {}
node /^bad/ { class { 'strict': word => 'CANARY_quoted' } }
node /^good/ { file { '/a': content => $trusted['certname'] ? { /1/ => Sensitive('CANARY_of_good1'), default => 'has CANARY_of_good1' } } }
`
	r := newRepository(t, files{"manifests/site.pp": "node default {}", "facts/empty.example.test.json": "{}"})
	r.addNodes("good1.example.test", "good2.example.test", "bad1.example.test", "bad2.example.test", "lost1.example.test", "lost2.example.test")
	r.configure("baseline: {ref: deployed}, nodes: ['*.test', unknown]")
	r.deploy()
	r.write(files{"manifests/site.pp": site})
	r.options.Values = redact.All

	report := r.scan()
	hasStatus(t, report, drift.Partial)
	contains(t, report.Error, "bad1.example.test and bad2.example.test:\n", "manifests/site.pp, line: 3", "lost1.example.test and lost2.example.test:\n",
		"empty.example.test:\ncannot read the facts", "unknown:\nthere are no facts")
	equal(t, "copies of the error", strings.Count(report.Error, "expects a match"), 1)
	equal(t, "nodes not checked", len(report.NotChecked), 6)
	equal(t, "the other nodes are still compared", itemOf(t, report, "File[/a]").Hosts, []string{"good1.example.test", "good2.example.test"})
	lacks(t, asJSON(report), "CANARY", os.TempDir()+"/driftbot-")
}

func TestATargetWhoseNodesAllFailHasFailed(t *testing.T) {
	t.Parallel()
	r := newRepository(t, files{"manifests/site.pp": "file { "})
	r.addNodes("a.example.test", "b.example.test")
	r.configure("baseline: {ref: deployed}")
	r.deploy()
	report := r.scan()
	hasStatus(t, report, drift.Failed)
	contains(t, report.Error, "a.example.test and b.example.test:\n", "Syntax error")
}

func TestTheBaselineIsCachedSealedAndFollowsItsInputs(t *testing.T) {
	t.Parallel()
	r := newRepository(t, nil)
	outside := filepath.Dir(r.root)
	r.write(files{
		"enc":               "#!/bin/sh\necho >>" + outside + "/calls\ntouch litter\necho \"parameters: {colour: $(cat " + outside + "/colour)}\"\n",
		"manifests/site.pp": `file { '/a': content => Sensitive("CANARY_cached ${colour}") }`,
	})
	r.addNodes("a.example.test")
	r.configure("enc: enc, baseline: {ref: release}")
	// This is how driftbot's own clone holds a branch.
	lab.Run(t, r.root, "git", "update-ref", "refs/remotes/origin/release", lab.Commit(t, r.root, "Deploy"))
	r.write(files{"manifests/more.pp": "user { 'new': }"})

	for _, step := range []struct {
		colour   string
		compiles int
	}{{"red", 2}, {"red", 1}, {"blue", 2}} {
		lab.WriteFiles(t, outside, files{"colour": step.colour, "calls": ""})
		equal(t, "items", addresses(r.scan()), []string{"User[new]"})
		equal(t, "compiles", len(snapshot(t, outside)[outside+"/calls"]), step.compiles)
	}
	cached := snapshot(t, filepath.Join(r.options.CacheDir, "puppet"))
	equal(t, "entries", len(cached), 1)
	lacks(t, asJSON(cached), "CANARY", "resources")
	lacks(t, asJSON(snapshot(t, r.root)), "/litter")
}

func TestEachRevisionGetsItsOwnModules(t *testing.T) {
	t.Parallel()
	lab.Need(t, "r10k")
	module := newRepository(t, nil)
	for _, version := range []string{"2.0", "1.0"} {
		module.write(files{"manifests/init.pp": "class app { package { 'app': ensure => '" + version + "' } }"})
		lab.Run(t, module.root, "git", "tag", "v"+version, lab.Commit(t, module.root, version))
	}
	pin := func(tag string) files {
		return files{"Puppetfile": "mod 'app', git: '" + module.root + "', tag: '" + tag + "'\n"}
	}
	r := newRepository(t, files{"manifests/site.pp": "include app", ".gitignore": "/modules", "environment.conf": "config_version = /does/not/exist"})
	r.addNodes("a.example.test")
	r.configure("baseline: {ref: deployed}")
	r.write(pin("v2.0"))
	r.deploy()
	r.write(pin("v1.0"))
	equal(t, "the downgrade is seen", itemOf(t, r.scan(), "Package[app]").HasRule("package-downgrade"), true)
	lacks(t, asJSON(snapshot(t, r.root)), "modules/app")

	r.write(files{"modules/app/manifests/init.pp": "class app {}"})
	r.configure("baseline: {ref: deployed}, modules: {install: none}")
	contains(t, r.scan().Error, "its Puppetfile differs")
	r.write(pin("v2.0"))
	hasStatus(t, r.scan(), drift.Clean)
}

func TestTheBaselineHasItsSubmodules(t *testing.T) {
	t.Parallel()
	r := newRepository(t, files{"manifests/site.pp": "include app", "modules/app/manifests/init.pp": "class app { user { 'old': } }"})
	r.addNodes("a.example.test")
	r.configure("baseline: {ref: deployed}")
	lab.Commit(t, filepath.Join(r.root, "modules/app"), "Start")
	r.deploy()
	r.write(files{"modules/app/manifests/init.pp": "class app { user { 'new': } }"})
	equal(t, "items", addresses(r.scan()), []string{"User[new]", "User[old]"})
}

func TestSavedCatalogsAreABaseline(t *testing.T) {
	t.Parallel()
	r := newRepository(t, files{"deployed/tiny1.example.test.json": string(testdata(t, "catalogs/source.before.json")), "deployed/retired.json": "{}"})
	r.copy("testdata/source/after")
	r.addNodes("tiny1.example.test", "new.example.test")
	r.configure("baseline: {catalogs: deployed}")
	report := r.scan()
	hasStatus(t, report, drift.Partial)
	equal(t, "items", addresses(report), []string{"File[/etc/inlined.conf]"})
	contains(t, report.Error, "new.example.test:\nthe baseline has 0 catalogs", "retired:\nthere are no facts")
	contains(t, asJSON(report.NotChecked), "puppet:///modules/app/edited.conf")
}

func TestATargetThatCannotBeScannedSaysWhy(t *testing.T) {
	t.Parallel()
	r := newRepository(t, files{"broken": "#!/bin/sh\necho no such module >&2; exit 3\n"})
	r.addNodes("a.example.test")
	r.deploy()
	fails := func(settings, want string) {
		r.configure(settings)
		report := r.scan()
		hasStatus(t, report, drift.Failed)
		contains(t, report.Error, want)
	}
	const deployed, db = "baseline: {ref: deployed}, ", "puppetdb: {url: 'http://127.0.0.1:1'"
	fails("", "nothing to compare with")
	fails("baseline: {ref: live}", "live is not in this clone")
	fails(deployed+"facts: nowhere", "names no JSON or YAML file")
	fails(deployed+"enc: bin/enc", "bin/enc does not exist")
	fails(deployed+"modules: {run: [./broken]}", "no such module")
	fails(deployed+db+", token_env: UNSET_TOKEN}", "UNSET_TOKEN, which is not set")
	r.options.Limits.NoCommands, r.options.Limits.NoHTTP = true, true
	fails(deployed+"modules: {run: [./broken]}", "does not let a repository name commands")
	fails(deployed+"enc: broken", "does not let a repository name commands")
	fails(deployed+db+"}", "does not let a repository name addresses")
}

func TestCancellingEndsACompileThatHangs(t *testing.T) {
	t.Parallel()
	r := newRepository(t, nil)
	started := filepath.Join(filepath.Dir(r.root), "started")
	r.write(files{"enc": "#!/bin/sh\ntouch " + started + "\nexec sleep 600\n"})
	r.addNodes("a.example.test")
	r.configure("enc: enc, baseline: {ref: deployed}")
	r.deploy()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		for _, err := os.Stat(started); err != nil && ctx.Err() == nil; _, err = os.Stat(started) {
			time.Sleep(20 * time.Millisecond)
		}
		cancel()
	}()
	project, err := scan.Open(r.root, builtin.Engines(), nil)
	must(t, err)
	_, err = project.Scan(ctx, r.options)
	equal(t, "cancelled", err != nil && ctx.Err() != nil, true)
}

func TestSuggestFindsControlRepositories(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	lab.WriteFiles(t, dir, files{"a/environment.conf": "", "a/inner/environment.conf": "", "b/c/manifests/site.pp": "", "modules/m/manifests/site.pp": "", "d/manifests/init.pp": ""})
	settings := config.Puppet{Facts: "facts", Baseline: config.PuppetBaseline{Ref: "deployed"}}
	equal(t, "targets", puppet.Engine.Suggest(dir), []config.Target{{Path: "a", Engine: "puppet", Puppet: settings}, {Path: "b/c", Engine: "puppet", Puppet: settings}})
}

func TestMistakesInTheSettingsAreNamed(t *testing.T) {
	t.Parallel()
	for settings, want := range map[string]string{
		"baseline: {ref: a, catalogs: b}":           "keep one",
		"baseline: {ref: --all}":                    "not the name of a Git branch",
		"baseline: {puppetdb: true}":                "needs the server's address",
		"reports: {max_age: 2h}":                    "set one",
		"environment: ../x":                         "not a Puppet environment's name",
		"modules: {install: bolt}":                  "use r10k, g10k or none",
		"modules: {run: make modules}":              "list of words",
		"puppetdb: {url: db.example.test}":          "needs a `url`",
		"puppetdb: {url: 'https://a:b@db.test'}":    "holds a credential",
		"puppetdb: {url: 'https://a.test', key: k}": "both `cert` and `key`",
	} {
		_, err := config.ParseRepository("file", []byte("targets: [{puppet: {"+settings+"}}]"), builtin.Engines().Choices())
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", settings, err, want)
		}
	}
}

func TestAFileThatIsNotUTF8CompilesAndAMissingCoreModuleIsNamed(t *testing.T) {
	t.Parallel()
	r := newRepository(t, files{
		"environment.conf": "modulepath = modules\n", "modules/app/files/banner": "caf\xe9\n", "manifests/site.pp": "file { '/etc/banner': content => file('app/banner') }\n",
	})
	r.addNodes("a.example.test")
	r.configure("baseline: {ref: deployed}, modules: {install: none}")
	r.deploy()
	r.write(files{"modules/app/files/banner": "caf\xe8\n"})
	report := r.scan()
	hasStatus(t, report, drift.Drifted)
	equal(t, "items", addresses(report, drift.Update), []string{"File[/etc/banner]"})

	r.write(files{"manifests/site.pp": "zpool { 'tank': }\n"})
	contains(t, r.scan().Error, "puppetlabs-zfs_core")
}
