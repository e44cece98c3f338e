package deploy

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"driftbot/internal/forge"
	"driftbot/internal/lab"
	. "driftbot/internal/lab/forgelab"
)

// runner runs the steps of action.yml as an Actions runner does, in one job.
type runner struct {
	t                *testing.T
	site             *Site
	workspace, files string
}

// use runs the action, and returns its log and its summary.
func (r runner) use(inputs map[string]string) (log, summary string, err error) {
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct {
			Steps []struct {
				Run string
				Env map[string]string
			}
		}
	}
	Must(r.t, yaml.Unmarshal(Try(os.ReadFile("../action.yml")).Must(r.t), &action))
	contexts := strings.NewReplacer("${{ github.action_path }}", lab.Root(), "${{ github.token }}", r.site.Token)
	values := map[string]string{}
	for name, input := range action.Inputs {
		values["${{ inputs."+name+" }}"] = input.Default
	}
	for name, value := range inputs {
		values["${{ inputs."+name+" }}"] = value
	}

	summaryFile, pathFile := filepath.Join(r.t.TempDir(), "summary"), filepath.Join(r.files, "path")
	api := map[forge.Kind]string{forge.Gitea: "/api/v1", forge.GitHub: "/api/v3"}[r.site.Kind]
	for _, step := range action.Runs.Steps {
		added, _ := os.ReadFile(pathFile) // no step has added to it yet
		variables := []string{
			"GITHUB_SERVER_URL=" + r.site.URL, "GITHUB_API_URL=" + r.site.URL + api, "GITHUB_REPOSITORY=" + r.site.Repo,
			"GITHUB_STEP_SUMMARY=" + summaryFile, "GITHUB_PATH=" + pathFile, "TMPDIR=" + r.files,
			"PATH=" + strings.ReplaceAll(string(added), "\n", ":") + os.Getenv("PATH"),
		}
		for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOFLAGS"} {
			variables = append(variables, name+"="+strings.TrimSpace(lab.Run(r.t, ".", "go", "env", name)))
		}
		for name, value := range step.Env {
			if input, isInput := values[value]; isInput {
				value = input
			}
			variables = append(variables, name+"="+contexts.Replace(value))
		}
		out, stepErr := runWith(r.t, r.workspace, variables, "bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step.Run)
		log, err = log+out, errors.Join(err, stepErr)
	}
	written, _ := os.ReadFile(summaryFile) // a step that failed early wrote none
	return log, string(written), err
}

// obeyedPart returns the part of a log in which a runner acts on workflow commands.
func obeyedPart(log string) string {
	before, rest, _ := strings.Cut(log, "::stop-commands::")
	token, rest, _ := strings.Cut(rest, "\n")
	_, after, _ := strings.Cut(rest, "\n::"+token+"::\n")
	return before + after
}

func TestTheWorkflowsSuitTheirForges(t *testing.T) {
	type workflow struct {
		Permissions map[string]string
		Jobs        map[string]struct{ Steps []struct{ Uses string } }
	}
	var github, gitea workflow
	Must(t, yaml.Unmarshal(Try(os.ReadFile("workflows/github.yml")).Must(t), &github))
	Must(t, yaml.Unmarshal(Try(os.ReadFile("workflows/gitea.yml")).Must(t), &gitea))
	Equal(t, "the permission to sign in to a cloud", github.Permissions["id-token"], "write")
	var full int
	for _, step := range gitea.Jobs["driftbot"].Steps {
		if strings.HasPrefix(step.Uses, "https://") {
			full++
		}
	}
	Equal(t, "steps on Gitea that name their server", full, len(github.Jobs["driftbot"].Steps))
}

func TestTheActionBecomesTheApplyAndGivesItTheKey(t *testing.T) {
	programs, files := t.TempDir(), t.TempDir()
	lab.WriteFiles(t, programs, map[string]string{"driftbot": "#!/bin/sh\necho \"$1 under $PPID with $DRIFTBOT_FINGERPRINT_KEY.\"\n"})
	lab.WriteFiles(t, files, map[string]string{"path": programs + "\n"})
	log, _, err := runner{t, GitHub(t), t.TempDir(), files}.use(map[string]string{"command": "apply", "fingerprint-key": "the key"})
	Must(t, err)
	// With no shell in between, the runner's signal reaches it.
	contains(t, log, fmt.Sprintf("apply under %d with the key.", os.Getpid()))
}

func TestTheActionGivesCheckItsInputsAndFailsWithIt(t *testing.T) {
	programs, files := t.TempDir(), t.TempDir()
	lab.WriteFiles(t, programs, map[string]string{"driftbot": "#!/bin/sh\nprintf '[%s]' \"$@\"\necho\nexit 1\n"})
	lab.WriteFiles(t, files, map[string]string{"path": programs + "\n"})
	r := runner{t, GitHub(t), t.TempDir(), files}
	_, summary, err := r.use(map[string]string{"command": "check", "plan": "my plan.json", "name": "my stack", "pull": "7", "bot": "robot"})
	Equal(t, "the step fails", err != nil, true)
	Equal(t, "a plan's arguments", summary, "[check][--format][markdown][--name][my stack][--pull][7][--bot][robot][--][my plan.json]\n")
	_, summary, _ = r.use(map[string]string{"command": "check"})
	Equal(t, "a folder's arguments", summary, "[check][--format][markdown][--][.]\n")
}

func TestTheCheckWorkflowsRunNoCodeOfAForks(t *testing.T) {
	for _, name := range []string{"github", "gitea"} {
		var checking struct {
			On   map[string]any
			Jobs map[string]struct{ Steps []struct{ If, Run string } }
		}
		Must(t, yaml.Unmarshal(Try(os.ReadFile("workflows/"+name+"-check.yml")).Must(t), &checking))
		Equal(t, name+" runs on", checking.On, map[string]any{"pull_request": nil})
		first := checking.Jobs["check"].Steps[0]
		Equal(t, name+" first looks for a fork", first.If, "github.event.pull_request.head.repo.full_name != github.repository")
		contains(t, first.Run, "exit 1")
	}
}

func TestTheApplyWorkflowsNameTheirApproversAndDropNoRun(t *testing.T) {
	for _, name := range []string{"github", "gitea"} {
		text := Try(os.ReadFile("workflows/" + name + "-apply.yml")).Must(t)
		contains(t, string(text), "users: [", "fingerprint-key: ${{ secrets.DRIFTBOT_FINGERPRINT_KEY }}")
		var applying struct {
			Name        string
			Concurrency yaml.Node
			Jobs        map[string]struct{ Concurrency yaml.Node }
		}
		Must(t, yaml.Unmarshal(text, &applying))
		Equal(t, name+" has no concurrency group", applying.Concurrency.IsZero() && applying.Jobs["apply"].Concurrency.Kind == 0, true)

		var scanning struct {
			On struct {
				After struct{ Workflows []string } `yaml:"workflow_run"`
			}
		}
		Must(t, yaml.Unmarshal(Try(os.ReadFile("workflows/"+name+".yml")).Must(t), &scanning))
		Equal(t, name+" answers commands after", scanning.On.After.Workflows, []string{applying.Name})
	}
}

func TestTheActionFilesDriftAndWritesTheSummary(t *testing.T) {
	files := t.TempDir() // shared, so that driftbot is built once
	Each(t, func(t *testing.T, site *Site) {
		r := runner{t, site, driftedRepository(t), files}
		log, summary, err := r.use(nil)
		if err != nil {
			t.Fatalf("%v\n%s", err, log)
		}
		checkDriftIsFiled(t, site)
		contains(t, summary, "terraform_data.server", "opened")
		contains(t, log, "terraform_data.server")
		if obeyed := obeyedPart(log); strings.Contains(obeyed, "terraform_data.server") {
			t.Errorf("a runner would look for commands in\n%s", obeyed)
		}

		site.Comment(Writer, 1, "/driftbot help")
		_, _, err = r.use(map[string]string{"command": "commands"})
		Must(t, err)
		Equal(t, "the command and its reply", len(site.Comments(1)), 2)

		for input, phrase := range map[string]string{"command": "run, commands, apply or check", "directory": "is not a folder"} {
			log, _, err = r.use(map[string]string{input: "mistaken"})
			Equal(t, "the step fails with a mistaken "+input, err != nil, true)
			contains(t, log, phrase)
			Equal(t, "a runner obeys the error about the "+input, strings.Contains(obeyedPart(log), phrase), input == "command")
		}
	})
}
