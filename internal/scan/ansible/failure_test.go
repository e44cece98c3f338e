package ansible_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"driftbot/internal/cli/builtin"
	"driftbot/internal/drift"
	"driftbot/internal/lab"
	"driftbot/internal/lab/forgelab"
	"driftbot/internal/scan"
	"driftbot/internal/scan/engine"
)

func TestHostsThatDropOut(t *testing.T) {
	eachVersion(t, func(t *testing.T, s *site) {
		lab.Need(t, "ssh")
		listener := forgelab.Try(net.Listen("tcp", "127.0.0.1:0")).Must(t)
		forgelab.Must(t, listener.Close())
		// With pipelining, Ansible sometimes reports a broken pipe in place of the refusal.
		away := fmt.Sprintf(" ansible_connection=ssh ansible_pipelining=false ansible_host=127.0.0.1 ansible_port=%d", listener.Addr().(*net.TCPAddr).Port)
		s.hosts("good", "broken", "shy", "away1"+away, "away2"+away, "tolerated"+away)
		s.play(`
tasks:
  - {name: Early, file: {path: "{{ root }}/{{ item }}", state: directory}, loop: [early], when: inventory_hostname != 'tolerated'}
  - {name: Try, ping: {}, ignore_unreachable: true, when: inventory_hostname == 'tolerated'}
  - {meta: end_host, when: inventory_hostname == 'tolerated'}
  - {name: Edit, fail: {msg: "cannot use {{ item }}"}, loop: [item-canary], when: inventory_hostname == 'broken'}
  - {name: Quiet, fail: {msg: message-canary}, no_log: true, when: inventory_hostname == 'shy'}
  - {name: Late, debug: {msg: x}, changed_when: 1 > 0}`)
		report := s.scan()
		expect(t, report, drift.Partial, "create Early[early] on broken,good,shy", "update Late on good")
		says(t, report.Error, `away1 and away2: unreachable at the task "Early", so later tasks were not seen`, "Connection refused",
			`broken: failed at the task "Edit"`, "cannot use [hidden]", `shy: failed at the task "Quiet"`, `tolerated: unreachable at the task "Try"`)
		keepsSecrets(t, report)
	})
}

func TestAPlaybookThatGivesUp(t *testing.T) {
	eachVersion(t, func(t *testing.T, s *site) {
		s.hosts("a", "b")
		s.play("\nserial: 1\ntasks: [{name: More, include_tasks: missing.yml}]")
		report := s.scan()
		expect(t, report, drift.Partial)
		says(t, report.Error, `a: failed at the task "More"`, "missing.yml", "remaining plays and hosts were not checked")
	})
}

func TestCancellingEndsTheTasks(t *testing.T) {
	eachVersion(t, func(t *testing.T, s *site) {
		// The task holds the pipe open for as long as it lives.
		pipe := filepath.Join(t.TempDir(), "pipe")
		forgelab.Must(t, syscall.Mkfifo(pipe, 0o600))
		s.play("\ntasks: [{shell: 'exec sleep 600 >" + pipe + "', check_mode: false}]")
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		ended := make(chan error, 1)
		go func() {
			reader, err := os.Open(pipe)
			if cancel(); err == nil {
				_, err = io.ReadAll(reader)
			}
			ended <- errors.Join(err, reader.Close())
		}()
		_, err := forgelab.Try(scan.Open(s.root, builtin.Engines(), s.options.Env)).Must(t).Scan(ctx, s.options)
		if !errors.Is(err, context.Canceled) {
			t.Fatalf("got %v, want a cancelled scan", err)
		}
		forgelab.Must(t, <-ended)
	})
}

func TestRunsThatProveNothingFail(t *testing.T) {
	const harmless = "\ntasks: [{debug: {msg: x}}]"
	cases := []struct {
		name, settings, play string
		files                files
		want                 string
	}{
		{name: "no host matches", files: files{"site.yml": "- {hosts: nobody, gather_facts: false, tasks: [{debug: {msg: x}}]}"}, want: "no host matches"},
		{name: "no tag matches", settings: "tags: typo", play: harmless, want: "no task to run"},
		{name: "unreadable inventory", play: harmless, files: files{"inventory.ini": "[open\n"}, want: "inventory.ini"},
		{name: "unknown module", play: "\ntasks:\n  - no_such_module: {word: source-canary}", want: "no_such_module"},
		{name: "bad YAML", play: "\nvars:\n  word: source-canary\n  other: next-canary: b\n  more: after-canary", want: "site.yml"},
		{name: "killed halfway", play: "\ntasks: [{debug: {msg: \"{{ 1 | end }}\"}}]", want: "stopped before the end of site.yml", files: files{
			"filter_plugins/end.py": "import os\nclass FilterModule:\n    def filters(self): return {'end': lambda _: os._exit(1)}\n",
		}},
	}
	eachVersion(t, func(t *testing.T, s *site) {
		for _, c := range cases {
			t.Run(c.name, func(t *testing.T) {
				own := newSite(t)
				own.options = s.options
				own.configure(c.settings)
				own.play(c.play)
				own.write(c.files)
				report := own.scan()
				expect(t, report, drift.Failed)
				says(t, report.Error, c.want)
				keepsSecrets(t, report)
				if strings.Contains(report.Error, own.root) {
					t.Errorf("the error holds the checkout's path: %s", report.Error)
				}
			})
		}
	})
}

func TestSettingsThatCannotWork(t *testing.T) {
	t.Parallel()
	for settings, want := range map[string]string{
		"engine: ansible":                                                "names no playbook",
		"ansible: {playbook: other.yml}":                                 "other.yml does not exist",
		"ansible: {playbook: ../site.yml}":                               "outside the repository",
		"ansible: {playbook: site.yml}":                                  "install ansible-core",
		"ansible: {playbook: site.yml, extra_vars: {a: '${UNSET}'}}":     "${UNSET} is not set",
		"ansible: {playbook: site.yml, vault_password_file: '${WRONG}'}": "cannot read the vault password file ${WRONG}",
		"ansible: {playbook: site.yml, vault_password_file: script}":     "allows no commands",
		"ansible: {playbook: site.yml, inventory: script}":               "allows no commands",
	} {
		t.Run(want, func(t *testing.T) {
			s := newSite(t)
			s.options.Limits, s.options.Env = engine.Limits{NoCommands: true}, []string{"WRONG=a-canary"}
			s.write(files{".driftbot.yaml": "targets: [{" + settings + "}]", "site.yml": "", "script": "#!/bin/sh\n"})
			report := s.scan()
			expect(t, report, drift.Failed)
			says(t, report.Error, want)
			keepsSecrets(t, report)
		})
	}
}

func TestATaskOutOfCheckModeReallyRuns(t *testing.T) {
	eachVersion(t, func(t *testing.T, s *site) {
		marker := filepath.Join(t.TempDir(), "ran")
		s.play("\ntasks: [{name: Eager, check_mode: false, command: touch " + marker + "}]")
		report := s.scan()
		expect(t, report, drift.Drifted, "update Eager on a +ran-for-real +runs-command")
		forgelab.Equal(t, "the cause", report.Items[0].Cause, drift.Perpetual)
		says(t, string(report.Warnings[0]), "really runs", "`Eager`")
		forgelab.Try(os.Stat(marker)).Must(t)
	})
}
