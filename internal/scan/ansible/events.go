package ansible

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"driftbot/internal/drift/diff"
	"driftbot/internal/drift/redact"
	"driftbot/internal/system/textfile"
)

// An event is one line that callback.py wrote. One of its fields is set.
type event struct {
	Version   string        `json:"version"`
	Secret    any           `json:"secret"`
	Variables []variable    `json:"variables"`
	Arguments []variable    `json:"arguments"`
	Data      []variable    `json:"data"`
	Lookup    *lookup       `json:"lookup"`
	Task      *task         `json:"task"`
	Result    *taskResult   `json:"result"`
	Evidence  *evidence     `json:"evidence"`
	Notified  *notification `json:"notified"`
	Play      *play         `json:"play"`
	Recap     *recap        `json:"recap"`
}

// A variable is one text among the variables, the arguments or the data of a file, with the keys that lead to it.
type variable struct {
	Names []string `json:"names"`
	Value string   `json:"value"`
}

// A lookup is one call of a lookup plugin, with the texts that it returned.
type lookup struct {
	Name   string   `json:"name"`
	Terms  []string `json:"terms"`
	Values []string `json:"values"`
}

// A play is one that has ended, with what it could have done.
type play struct {
	Name string `json:"name"`
	// Hosts are those that it ran on, and WithoutLimit those that it matches. Unknown are its patterns that name nothing.
	Hosts        []string `json:"hosts"`
	WithoutLimit []string `json:"without_limit"`
	Unknown      []string `json:"unknown"`
	// Tags and SkipTags narrowed it, whether the target, the environment or ansible.cfg set them.
	Tags     []string      `json:"tags"`
	SkipTags []string      `json:"skip_tags"`
	Planned  []plannedTask `json:"planned"`
	// Handlers are all that it has, notified or not.
	Handlers []notification `json:"handlers"`
}

// A plannedTask is one that the play holds or has included. Filtered means that tags took it out.
type plannedTask struct {
	TaskID   int  `json:"task"`
	Filtered bool `json:"filtered"`
}

// A task is a task or a handler as it is written, with no variable filled in.
type task struct {
	Name     string `json:"name"`
	Role     string `json:"role"`
	RolePath string `json:"role_path"`
	Action   string `json:"action"`
	File     string `json:"file"`
	Line     int    `json:"line"`
	// Written is its arguments.
	Written map[string]any `json:"written"`
	// Inputs is all its text that can read a variable. When includes the conditions of the blocks around it.
	Inputs      string   `json:"inputs"`
	When        []string `json:"when"`
	ChangedWhen []string `json:"changed_when"`
	FailedWhen  []string `json:"failed_when"`
	Register    string   `json:"register"`
	Handler     bool     `json:"handler"`
	Loops       bool     `json:"loops"`
	// Loop is the expressions that its loop is made from.
	Loop     string `json:"loop"`
	Once     bool   `json:"once"`
	Delegate string `json:"delegate"`
	// IncludeID is the include_tasks or include_role that brought it in, if one did.
	IncludeID *int `json:"include"`

	// The variables that its conditions read, and those that the rest of it reads, directly or through others.
	conditionReads, inputReads []string
	// loopReads are those that its loop reads, and objectReads those in the name of what it acts on.
	loopReads, objectReads []string
	// objectIsComputed means that this name reads something which was registered, or which has no definition to follow.
	objectIsComputed bool
	// steadyArgs stand in for the arguments that differ on every run.
	steadyArgs map[string]any
	// title and work are set once every secret is known: see titleOf and workOf.
	title, work string
}

// module returns the module's name without its collection.
func (t *task) module() string { return t.Action[strings.LastIndexByte(t.Action, '.')+1:] }

type status string

const (
	ok          status = "ok"
	excluded    status = "excluded" // by a condition, or an empty loop
	skipped     status = "skipped"  // by the module, which cannot work in check mode
	failed      status = "failed"
	unreachable status = "unreachable"
)

// A taskResult is one run of a task on one host: the whole task, or one item of its loop.
type taskResult struct {
	TaskID int    `json:"task"`
	Host   string `json:"host"`
	Status status `json:"status"`
	// Items are those of the looped includes around the task, and then its own.
	Items []loopItem `json:"items"`
	// IsItem means that the last of them is its own.
	IsItem bool           `json:"is_item"`
	Args   map[string]any `json:"args"`
	NoLog  bool           `json:"no_log"`
	// ForReal means that check mode was off.
	ForReal bool          `json:"for_real"`
	Change  *change       `json:"change"`
	Verdict moduleVerdict `json:"verdict"`
	// Notify names the handlers that a change calls.
	Notify []string `json:"notify"`

	// These describe a failure. StopsPlay means that it ends the play for every host.
	Message   string `json:"message"`
	Ignored   bool   `json:"ignored"`
	StopsPlay bool   `json:"stops_play"`

	task     *task
	evidence evidence
	guess    guess
	// address is set once every secret is known, and reported once the result is part of an item.
	address  string
	reported bool
}

// A moduleVerdict is what the plugin has added to a module's result.
type moduleVerdict struct {
	// Failed and Changed are what the module said before failed_when and changed_when had their say.
	Failed, Changed bool
	// Held means that the task was kept in check mode, which it asks to leave.
	Held bool
	// Evidence is the ID of its evidence.
	Evidence string
}

// evidence is what a result does not say of its change.
type evidence struct {
	ID string `json:"id"`
	// Found and Wanted are the checksums of the files on the host, and of those that would take their place.
	Found  []string `json:"found"`
	Wanted []string `json:"wanted"`
	// Diffs are those that no_log takes out of the result.
	Diffs []map[string]any `json:"diffs"`
	// Mode is that of the file which a copy would replace, and Text that of an access file which would be removed.
	Mode string `json:"mode"`
	Text string `json:"text"`
	// Account is what the program id says of a user.
	Account string `json:"account"`
}

type loopItem struct {
	Value any `json:"value"`
	// Source is the expressions that the loop is made from.
	Source string `json:"source"`
	// Variable is the name by which a task reads the item.
	Variable string `json:"variable"`
}

// A change is what a module says that it would do.
type change struct {
	Diffs []map[string]any `json:"diffs"`
	// NoDiff means that the task has diff: false.
	NoDiff bool `json:"no_diff"`
	// Fields names what the module returned, Output is what a package manager printed, and Unit is systemd's view.
	Fields []string          `json:"fields"`
	Output string            `json:"output"`
	Unit   map[string]string `json:"unit"`

	// gated means that check mode skipped the command, and that the host's state calls for it.
	gated bool
}

type notification struct {
	TaskID int    `json:"task"`
	Host   string `json:"host"`
	// Names are all that the handler answers to.
	Names []string `json:"names"`

	handler *task
}

// recap is the final event.
type recap struct {
	// Failed lists the hosts with a failure that nothing rescued.
	Failed []string `json:"failed"`
	// CutShort means that some play, or some batch of a serial play, never started.
	CutShort bool `json:"cut_short"`
	// Broken says why the plugin lost an event.
	Broken string `json:"broken"`
}

// A recording is a whole run. It holds raw values.
type recording struct {
	version   string
	tasks     []*task
	results   []*taskResult
	notified  map[string][]*notification // by host
	plays     []*play
	evidence  map[string]evidence // by ID
	variables variables
	lookups   []*lookup
	recap     *recap
}

// readRecording reads the events, and learns the secrets among them. A run that never started has none.
func readRecording(file string, secrets *redact.Secrets) (*recording, error) {
	run := &recording{notified: map[string][]*notification{}, variables: variables{}, evidence: map[string]evidence{}}
	events, err := os.Open(file)
	if errors.Is(err, fs.ErrNotExist) {
		return run, nil
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = events.Close() }()
	if info, err := events.Stat(); err == nil && info.Size() > textfile.MaxOutput {
		return nil, fmt.Errorf("it is larger than %d MiB; split the target with `limit` or `tags`", textfile.MaxOutput>>20)
	}
	decoder := json.NewDecoder(events)
	decoder.UseNumber()
	for {
		var e event
		if err := decoder.Decode(&e); errors.Is(err, io.EOF) {
			run.learnIndirectSecrets(secrets)
			run.resolveReads()
			run.markGuesses()
			run.predictGatedCommands()
			return run, nil
		} else if err != nil {
			return nil, err
		}
		run.add(e, secrets)
	}
}

func (run *recording) add(e event, secrets *redact.Secrets) {
	learnSecret(secrets, e.Secret)
	for _, v := range slices.Concat(e.Variables, e.Arguments) {
		learnVariable(secrets, v)
	}
	for _, v := range slices.Concat(e.Variables, e.Arguments, e.Data) {
		secrets.AddData(v.Value, v.Names...)
	}
	run.variables.add(slices.Concat(e.Variables, e.Data))
	switch {
	case e.Lookup != nil && !slices.Contains(shapingLookups, e.Lookup.Name):
		run.lookups = append(run.lookups, e.Lookup)
	case e.Version != "":
		run.version = e.Version
	case e.Task != nil:
		run.tasks = append(run.tasks, e.Task)
	case e.Result != nil:
		if e.Result.NoLog {
			learnHidden(secrets, e.Result.Args)
		}
		e.Result.task = run.tasks[e.Result.TaskID]
		e.Result.evidence = run.evidence[e.Result.Verdict.Evidence]
		run.results = append(run.results, e.Result)
	case e.Evidence != nil:
		run.evidence[e.Evidence.ID] = *e.Evidence
	case e.Notified != nil:
		e.Notified.handler = run.tasks[e.Notified.TaskID]
		run.notified[e.Notified.Host] = append(run.notified[e.Notified.Host], e.Notified)
	case e.Play != nil:
		run.plays = append(run.plays, e.Play)
	case e.Recap != nil:
		run.recap = e.Recap
	}
}

// checkedAnything reports whether the playbook has a task beyond the gathering of facts, which no tag turns off.
func (run *recording) checkedAnything() bool {
	return slices.ContainsFunc(run.results, func(r *taskResult) bool { return r.task.module() != "gather_facts" })
}

func (r *taskResult) arg(name string) string { return diff.Text(r.Args[name]) }
