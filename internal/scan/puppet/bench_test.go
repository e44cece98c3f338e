package puppet_test

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"driftbot/internal/lab"
)

// cost is what one run of a program took. Processor time says more than the clock does on a busy machine.
type cost struct{ seconds, processor, peakBytes float64 }

// measure runs a program under GNU time, since a child's own figure for peak memory starts at its parent's.
func measure(b *testing.B, dir, expect string, args ...string) cost {
	b.Helper()
	lab.Need(b, "time")
	peakFile := filepath.Join(b.TempDir(), "peak")
	cmd := exec.Command("time", append([]string{"--quiet", "--format=%M", "--output=" + peakFile}, args...)...)
	cmd.Dir = dir
	start := b.Elapsed()
	out, err := cmd.CombinedOutput()
	spent := cost{seconds: (b.Elapsed() - start).Seconds()}
	if cmd.ProcessState == nil || cmd.ProcessState.ExitCode() == 1 || !bytes.Contains(out, []byte(expect)) {
		b.Fatalf("%q did not print %q: %v\n%.2000s", args, expect, err, out)
	}
	peak, err := os.ReadFile(peakFile)
	must(b, err)
	_, err = fmt.Sscan(string(peak), &spent.peakBytes)
	must(b, err)
	spent.peakBytes *= 1024
	spent.processor = (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
	return spent
}

func fastest(runs int, run func() cost) cost {
	var all []cost
	for range runs {
		all = append(all, run())
	}
	return slices.MinFunc(all, func(a, b cost) int { return int((a.seconds - b.seconds) * 1e6) })
}

func buildDriftbot(b *testing.B) string {
	program := filepath.Join(b.TempDir(), "driftbot")
	lab.Run(b, lab.Root(), "go", "build", "-o", program, "./cmd/driftbot")
	return program
}

func reportAgainstPeer(b *testing.B, ours, peer cost) {
	b.ReportMetric(ours.seconds, "driftbot-s")
	b.ReportMetric(peer.seconds, "peer-s")
	b.ReportMetric(ours.seconds/peer.seconds, "time-ratio")
}

// The target is a time-ratio of at most 0.1.
func BenchmarkRatioReadyCatalogs(b *testing.B) {
	lab.Need(b, "octocatalog-diff")
	driftbot, dir := buildDriftbot(b), b.TempDir()
	before, after := pair(b, "worker")
	lab.WriteFiles(b, dir, files{"a.json": string(before), "b.json": string(after)})
	peer := fastest(3, func() cost {
		return measure(b, dir, "File[/etc/sysctl.d/70-base.conf]", "octocatalog-diff", "--from-catalog", "a.json", "--to-catalog", "b.json")
	})
	ours := fastest(10, func() cost {
		return measure(b, dir, "13.12%", driftbot, "report", "--before", "a.json", "--after", "b.json", "--format", "markdown")
	})
	reportAgainstPeer(b, ours, peer)
	b.ReportMetric(ours.processor/peer.processor, "cpu-ratio")
}

// The target is a time-ratio of at most 0.2, with no cache. The peer compiles a node's two revisions side by side.
func BenchmarkRatioFleet(b *testing.B) {
	lab.Need(b, "octocatalog-diff")
	driftbot, r, scratch := buildDriftbot(b), newWorkers(b, "worker*"), b.TempDir()
	noCloud, err := filepath.Abs("compile/ruby/no_cloud.rb")
	must(b, err)
	puppet, err := exec.LookPath("puppet")
	must(b, err)
	lab.WriteFiles(b, scratch, files{"puppet": fmt.Sprintf(
		"#!/bin/sh\nRUBYOPT=-r%s exec %s \"$@\" --server=127.0.0.1 --basemodulepath=/usr/share/puppet/modules\n", noCloud, puppet)})

	scan := func() cost {
		return measure(b, r.root, "13.12%", driftbot, "scan", "--cache-dir", r.options.CacheDir, "--format", "markdown")
	}
	cold, warm := scan(), scan()
	var peer cost
	for n := 1001; n <= 1015; n++ {
		node := fmt.Sprintf("worker%d.example.test", n)
		peer.seconds += measure(b, r.root, "Node[", "octocatalog-diff", "--hostname", node, "--from", "deployed", "--to", "main", "--basedir", r.root,
			"--fact-file", filepath.Join(r.root, "facts", node+".json"), "--puppet-binary", filepath.Join(scratch, "puppet"), "--no-hiera-config").seconds
	}
	reportAgainstPeer(b, cold, peer)
	b.ReportMetric(warm.seconds/peer.seconds, "cached-time-ratio")
}

// largeCatalog has files that each notify a service, in classes of a hundred. An eighth of them follow the revision.
func largeCatalog(count int, revision string) string {
	var resources, edges []string
	add := func(class, kind, title, parameters string) {
		resources = append(resources, fmt.Sprintf(`{"type":%q,"title":%q,"tags":["%s","profile","profile::app","class","role::app","role","node"],`+
			`"file":"/etc/puppetlabs/code/environments/production/site-modules/profile/manifests/app.pp","line":7,"exported":false,"kind":"compilable_type","parameters":{%s}}`,
			kind, title, strings.ToLower(kind), parameters))
		edges = append(edges, fmt.Sprintf(`{"source":"Class[%s]","target":"%s[%s]"}`, class, kind, title))
	}
	for i := range count {
		class, service := fmt.Sprint("App", i/100), fmt.Sprint("app", i/20)
		switch {
		case i%100 == 1:
			add("main", "Class", class, "")
		case i%20 == 0:
			add(class, "Service", service, `"ensure":"running","enable":true`)
		default:
			content := fmt.Sprintf(`# Managed by Puppet\nid = %d\nversion = %s\n`, i, map[bool]string{true: revision}[i%8 == 3])
			add(class, "File", fmt.Sprintf("/etc/%s/%d.conf", service, i),
				`"ensure":"file","owner":"root","group":"root","mode":"0644","content":"`+content+`","notify":"Service[`+service+`]"`)
		}
	}
	return `{"name":"large.example.test","resources":[` + strings.Join(resources, ",") + `],"edges":[` + strings.Join(edges, ",") + `]}`
}

// The targets are a time-ratio of at most 12 and a memory-ratio under 8.
func BenchmarkRatioTenTimesTheResources(b *testing.B) {
	driftbot, dir := buildDriftbot(b), b.TempDir()
	run := func(count int) (spent cost, size int) {
		before, after := largeCatalog(count, "1"), largeCatalog(count, "2")
		lab.WriteFiles(b, dir, files{"a.json": before, "b.json": after})
		return fastest(5, func() cost {
			return measure(b, dir, "12.50%", driftbot, "report", "--before", "a.json", "--after", "b.json", "--format", "markdown")
		}), len(before) + len(after)
	}
	small, _ := run(3000)
	large, size := run(30000)
	b.ReportMetric(large.seconds, "large-s")
	b.ReportMetric(large.seconds/small.seconds, "time-ratio")
	b.ReportMetric(large.processor/small.processor, "cpu-ratio")
	b.ReportMetric(large.peakBytes/float64(size), "memory-ratio")
}
