package ansible_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"driftbot/internal/drift"
	"driftbot/internal/lab/forgelab"
)

// drifts is the body of a task that reports a change until the variable fixed is set.
const drifts = "debug: {msg: x}, changed_when: fixed is undefined"

// gone lists the findings of an earlier report, as "address on host", that a later one says are no longer there.
func gone(t *testing.T, before, after drift.Report) []string {
	t.Helper()
	if !before.Status.Complete() || !after.Status.Complete() {
		t.Fatalf("a scan is incomplete: %s%s", before.Error, after.Error)
	}
	var all []string
	for _, found := range before.Items {
		for _, host := range found.Hosts {
			stays := slices.ContainsFunc(after.Items, func(now drift.Item) bool { return now.Address == found.Address && slices.Contains(now.Hosts, host) })
			hidden := slices.ContainsFunc(after.NotChecked, func(gap drift.Gap) bool { return gap.Hides(found, host) })
			if !stays && !hidden && (len(after.Hosts) == 0 || slices.Contains(after.Hosts, host)) {
				all = append(all, found.Address+" on "+host)
			}
		}
	}
	return slices.Sorted(slices.Values(all))
}

// drifting makes tasks of these names, for a YAML flow list.
func drifting(names ...string) string {
	var tasks []string
	for _, name := range names {
		tasks = append(tasks, "{name: "+name+", "+drifts+"}")
	}
	return strings.Join(tasks, ", ")
}

func TestAFindingIsGoneOnlyWhereItsTaskWasJudged(t *testing.T) {
	eachVersion(t, func(t *testing.T, s *site) {
		s.hosts("a", "b")
		s.write(files{"one": "1", "two": "2", "hosts/a/Silenced": "", "hosts/b/Silenced": ""})
		s.play(`
tasks: [` + drifting("Guessed", "Chained", "Through a variable", "Dry", "Tolerated", "Hushed", "Silenced", "Breaks", "Rest", "Deleted", "Disabled", "Fixed", "Ran anyway", "Last") + `,
  {name: Each, copy: {src: "{{ item }}", dest: "{{ root }}/{{ item }}"}, loop: [one, two], when: inventory_hostname == 'a'},
  {name: Per disk, ` + drifts + `, loop: [sda]}, {name: Touched, ` + drifts + `}]`)
		before := s.scan()

		s.write(files{"hosts/a/two": "2", "inner.yml": "[{name: Breaks, debug: {msg: x}, failed_when: on_a | bool}, " + drifting("Rest") + "]"})
		s.play(`
vars: {fixed: true, is_new: "{{ version.stdout == '2' }}", dry: "{{ ansible_check_mode }}", on_a: "{{ inventory_hostname == 'a' }}"}
tasks:
  - {name: Read the version, command: echo 2, register: version, run_once: true}
  - {name: Guessed, ` + drifts + `, when: version.stdout == "2", register: guessed}
  - {name: Chained, ` + drifts + `, when: guessed is not skipped}
  - {name: Through a variable, ` + drifts + `, when: is_new | bool}
  - {name: Dry, ` + drifts + `, when: not dry | bool}
  - {name: Per disk, ` + drifts + `, loop: "{{ version.stdout_lines }}"}
  - {name: Ran anyway, ` + drifts + `, when: version.rc == 0}
  - {name: Tolerated, debug: {msg: x}, changed_when: fixed is undefined, failed_when: on_a | bool, ignore_errors: true}
  - {name: Hushed, lineinfile: {path: "{{ root }}/missing", line: x}, failed_when: false, no_log: true, when: on_a | bool}
  - {name: Silenced, file: {path: "{{ root }}/Silenced", state: absent}, changed_when: false, when: on_a | bool}
  - {name: Touched, file: {path: "{{ root }}/Silenced", state: touch}, changed_when: false, when: on_a | bool}
  - {name: Each, copy: {src: "{{ item | replace('one', 'lost') }}", dest: "{{ root }}/{{ item }}"}, loop: [one, two], when: on_a | bool, ignore_errors: true}
  - block:
      - include_tasks: inner.yml
    rescue: [{debug: {msg: fine}}]
  - {name: Disabled, ` + drifts + `, when: false}
  - {name: Fixed, ` + drifts + `}
  - {meta: end_host, when: on_a | bool}
  - {name: Last, ` + drifts + `}`)
		after := s.scan()
		forgelab.Equal(t, "what is gone", gone(t, before, after), []string{
			"Breaks on b", "Deleted on a", "Deleted on b", "Disabled on a", "Disabled on b", "Each[two] on a", "Fixed on a", "Fixed on b", "Hushed on b", "Last on b",
			"Ran anyway on a", "Ran anyway on b", "Rest on b", "Silenced on b", "Tolerated on b", "Touched on a", "Touched on b",
		})
		forgelab.Equal(t, "the hosts", after.Hosts, []string{"a", "b"})
		says(t, asJSON(t, after.NotChecked), "`failed_when`", "`changed_when`", "`end_host`")
	})
}

func TestNarrowingARunEndsNoFinding(t *testing.T) {
	playbook := func(hosts, condition string, more ...string) string {
		return `
- {hosts: all, gather_facts: false, tasks: [` + drifting(append(more, "Fixed")...) + `, {name: Slow, ` + drifts + `, tags: slow}]}
- name: Web
  hosts: ` + hosts + `
  gather_facts: false
  tasks: [` + drifting("Site") + `, {name: More, include_tasks: more.yml, tags: more, when: "` + condition + `"}]`
	}
	cases := []struct {
		name, settings, env, config, hosts, condition string
		gone, named                                   string
	}{
		{name: "the environment", env: "ANSIBLE_SKIP_TAGS=slow", gone: "Deleted on a, Deleted on b, Fixed on a, Fixed on b, Included on a, Included on b, Site on a, Site on b", named: "`slow`"},
		{name: "ansible.cfg", config: "[tags]\nrun = slow\n", gone: "Slow on a, Slow on b", named: "`slow`"},
		{name: "the target", settings: "limit: a, skip_tags: more", gone: "Fixed on a, Site on a, Slow on a", named: "`limit`"},
		{name: "a mistyped group", hosts: "a:wbe", condition: "false", named: "`wbe`", gone: "Deleted on a, Fixed on a, Fixed on b, Included on a, Site on a, Slow on a, Slow on b"},
		{name: "a skipped include", condition: "not ansible_check_mode", named: "More", gone: "Fixed on a, Fixed on b, Site on a, Site on b, Slow on a, Slow on b"},
	}
	eachVersion(t, func(t *testing.T, s *site) {
		s.hosts("a", "b")
		s.write(files{"site.yml": playbook("all", "true", "Deleted"), "more.yml": "[" + drifting("Included") + "]"})
		before, env := s.scan(), s.options.Env
		for _, c := range cases {
			s.configure("extra_vars: {fixed: true}, " + c.settings)
			s.options.Env = append(slices.Clip(env), strings.Fields(c.env)...)
			s.write(files{"ansible.cfg": c.config, "site.yml": playbook(cmp.Or(c.hosts, "all"), cmp.Or(c.condition, "true"))})
			after := s.scan()
			forgelab.Equal(t, "what is gone with "+c.name, strings.Join(gone(t, before, after), ", "), c.gone)
			says(t, asJSON(t, after.NotChecked), c.named)
		}
	})
}

func TestWhatARealRunPassesOverIsNoGap(t *testing.T) {
	eachVersion(t, func(t *testing.T, s *site) {
		s.write(files{"roles/base/tasks/main.yml": "[" + drifting("Shared") + "]"})
		s.write(files{"a.yml": "[" + drifting("For a") + "]", "b.yml": "[" + drifting("For b") + "]", "site.yml": `
- {hosts: all, gather_facts: false, roles: [base, base], tasks: [{meta: end_host, when: false}]}
- {hosts: all, gather_facts: false, tasks: [{include_tasks: "{{ inventory_hostname }}.yml"}]}`})
		s.hosts("a", "b")
		forgelab.Equal(t, "not checked", s.scan().NotChecked, nil)
	})
}

func TestATaskThatRunsOnceIsJudgedOnlyWhereItRan(t *testing.T) {
	eachVersion(t, func(t *testing.T, s *site) {
		s.hosts("a", "b")
		s.write(files{"once.yml": "[" + drifting("Included") + "]"})
		tasks := `
tasks:
  - {name: Once, ` + drifts + `, run_once: true}
  - {name: Twin, debug: {msg: x}, changed_when: 1 > 2}
  - {name: Twin, ` + drifts + `, run_once: true}
  - {block: [` + drifting("In a block") + `], run_once: true}
  - {include_tasks: once.yml, run_once: true}
  - {name: Delegated, ` + drifts + `, run_once: true, delegate_to: b}
  - {name: Delegated for a host, debug: {msg: "{{ root }}"}, changed_when: fixed is undefined, run_once: true, delegate_to: b}
  - {name: Probe, debug: {msg: x}, register: probed, run_once: true}
  - {name: Gated, debug: {msg: x}, changed_when: true, when: "probed is defined and fixed is undefined"}
  - {name: On request, ` + drifts + `, tags: [never, asked]}`
		s.configure("tags: [all, asked]")
		s.play(tasks + "\n  - " + drifting("Deleted"))
		before := s.scan()

		s.hosts("b", "a")
		s.configure("extra_vars: {fixed: true}")
		s.play(tasks)
		forgelab.Equal(t, "what is gone", gone(t, before, s.scan()), []string{"Delegated on a", "Deleted on a", "Deleted on b", "Gated on b"})
	})
}

func TestRenamingATaskThatIsNotCheckedEndsNoFinding(t *testing.T) {
	eachVersion(t, func(t *testing.T, s *site) {
		s.hosts("a", "b")
		s.write(files{"hosts/b/once": ""})
		const tasks = `
tasks:
  - {name: Once%[1]s, copy: {dest: "{{ root }}/once", content: ""}, run_once: true}
  - {name: Asked%[1]s, copy: {dest: "{{ root }}/shared", content: ""}, tags: [%[2]s]}
  - {name: Fixed, copy: {dest: "{{ root }}/shared", content: ""}, when: %[3]t}
  - {name: Renamed and fixed%[1]s, copy: {dest: "{{ root }}/other", content: ""}, when: %[3]t}`
		s.play(fmt.Sprintf(tasks, "", "all", true))
		before := s.scan()

		s.hosts("b", "a")
		s.play(fmt.Sprintf(tasks, " anew", "never", false))
		forgelab.Equal(t, "what is gone", gone(t, before, s.scan()), []string{"Fixed on a", "Fixed on b", "Renamed and fixed on a", "Renamed and fixed on b"})
	})
}
