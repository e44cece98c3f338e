// Command demo shows an issue open and close, with real OpenTofu on a throwaway Gitea.
//
// Everything it makes is on loopback and in a temporary folder, and is gone when it ends.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"driftbot/internal/lab"
	"driftbot/internal/page"
)

func main() {
	keep := flag.Bool("keep", false, "leave Gitea up, with the issue open, until Ctrl-C")
	program := flag.String("driftbot", filepath.Join(lab.Root(), "bin", "driftbot"), "the driftbot to show")
	flag.Parse()
	lab.UseTools()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := show(ctx, *program, *keep)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func show(ctx context.Context, program string, keep bool) error {
	var missing []string
	for _, needed := range []string{"tofu", "gitea", "git"} {
		if _, err := exec.LookPath(needed); err != nil {
			missing = append(missing, needed)
		}
	}
	if len(missing) > 0 {
		say("A report from a saved plan of a Kubernetes stack")
		d := &demo{ctx: ctx, dir: lab.Root()}
		d.loud(program, "report", filepath.Join("examples", "saved", "platform.plan.json"))
		fmt.Printf("\nTo see an issue open and close as well, put %s on PATH, or install micromamba, mamba or conda, and run `make demo` again.\n",
			strings.Join(missing, " and "))
		return d.err
	}

	scratch, err := os.MkdirTemp("", "driftbot-demo-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	say("Starting a throwaway Gitea")
	gitea, err := lab.StartGitea(filepath.Join(scratch, "gitea"))
	if err != nil {
		return err
	}
	defer gitea.Stop()
	d := &demo{ctx: ctx, dir: filepath.Join(scratch, "infra"), gitea: gitea, env: []string{"DRIFTBOT_CACHE_DIR=" + filepath.Join(scratch, "cache")}}
	d.play(program, keep)
	return d.err
}

const repository = "acme/infra"

// demo does nothing more once a step has failed.
type demo struct {
	ctx   context.Context
	dir   string
	env   []string
	gitea *lab.Gitea
	err   error
}

func (d *demo) play(program string, keep bool) {
	tofu := func(args ...string) { d.quiet(append([]string{"tofu", "-chdir=stacks/app"}, args...)...) }
	run := func() {
		d.loud(program, "run", ".", "--forge", "gitea", "--forge-url", d.gitea.URL, "--repo", repository)
	}

	d.say("Applying the stack in examples/terraform")
	d.setUp()
	tofu("init")
	tofu("apply", "-auto-approve")
	d.commit("Add the app")

	d.say("Tampering: a file is edited by hand, a resource is tainted, and a change is merged but not applied")
	d.write("stacks/app/live/site.conf", "listen 80\n")
	tofu("taint", "terraform_data.database_migration")
	d.write("stacks/app/terraform.tfvars", "replicas = 4\n")
	d.commit("Scale the app to four replicas")

	d.say("driftbot run")
	run()
	d.printIssue()
	d.say("A second run has nothing to add")
	run()
	if keep && d.err == nil {
		fmt.Printf("\nOpen %s/%s/issues/1 and sign in as %s with the password %s. Ctrl-C ends the demo.\n", d.gitea.URL, repository, d.gitea.Admin.Name, lab.GiteaPassword)
		fmt.Println("driftbot is watching, so try a tick, or comment /driftbot help.")
		d.loud(program, "serve", ".", "--forge", "gitea", "--forge-url", d.gitea.URL, "--repo", repository, "--listen", "127.0.0.1:0", "--poll", "2s")
		if d.ctx.Err() != nil {
			d.err = nil
		}
		return
	}

	d.say("Fixing the drift with tofu apply, and running again")
	tofu("apply", "-auto-approve")
	run()
	d.printLastComment()
}

func (d *demo) setUp() {
	var bot lab.GiteaUser
	d.do(func() error { return os.CopyFS(d.dir, os.DirFS(filepath.Join(lab.Root(), "examples", "terraform"))) })
	d.do(func() (err error) {
		bot, err = d.gitea.CreateUser("driftbot", lab.GiteaBotScopes()...)
		return err
	})
	d.do(func() error { return d.gitea.CreateOrg("acme") })
	d.do(func() error { return d.gitea.CreateRepo(repository, false) })
	d.do(func() error { return d.gitea.AddCollaborator(repository, bot.Name, "write") })
	d.env = append(d.env, "DRIFTBOT_TOKEN="+bot.Token)
	d.quiet("git", "init", "--initial-branch=main")
}

func (d *demo) commit(subject string) {
	d.quiet("git", "add", "--all")
	d.quiet("git", "-c", "user.name=demo", "-c", "user.email=demo@example.test", "-c", "commit.gpgsign=false", "commit", "--message", subject)
	d.do(func() error { return d.gitea.Push(d.dir, repository) })
}

func (d *demo) printIssue() {
	var issue struct{ Title, Body string }
	d.do(func() error { return d.gitea.Call(d.gitea.Admin, "GET", "/repos/"+repository+"/issues/1", nil, &issue) })
	d.say("Issue #1: " + issue.Title)
	fmt.Print(page.Visible(issue.Body))
}

func (d *demo) printLastComment() {
	var comments []struct{ Body string }
	d.do(func() error {
		return d.gitea.Call(d.gitea.Admin, "GET", "/repos/"+repository+"/issues/1/comments", nil, &comments)
	})
	for _, comment := range comments {
		text, _, _ := strings.Cut(comment.Body, "\n")
		fmt.Println("\ndriftbot commented:", text)
	}
}

func (d *demo) do(step func() error) {
	if d.err == nil {
		d.err = step()
	}
}

func (d *demo) write(name, content string) {
	d.do(func() error { return os.WriteFile(filepath.Join(d.dir, name), []byte(content), 0o644) })
}

func (d *demo) command(args []string) *exec.Cmd {
	cmd := exec.CommandContext(d.ctx, args[0], args[1:]...)
	cmd.Dir, cmd.Env = d.dir, append(os.Environ(), d.env...)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	return cmd
}

func (d *demo) quiet(args ...string) {
	d.do(func() error {
		if out, err := d.command(args).CombinedOutput(); err != nil {
			return fmt.Errorf("%v: %w\n%s", args, err, out)
		}
		return nil
	})
}

func (d *demo) loud(args ...string) {
	cmd := d.command(args)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	d.do(cmd.Run)
}

func (d *demo) say(text string) {
	if d.err == nil {
		say(text)
	}
}

func say(text string) { fmt.Printf("\n==> %s\n", text) }
