// Command demo shows an issue open, an adoption, an apply and the close, with real OpenTofu on a throwaway Gitea.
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
	"time"

	"driftbot/internal/issue/page"
	"driftbot/internal/lab"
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
	// printed counts the comments that have been shown.
	printed int
	err     error
}

func (d *demo) play(program string, keep bool) {
	tofu := func(args ...string) { d.quiet(append([]string{"tofu", "-chdir=stacks/app"}, args...)...) }
	driftbot := func(command string, flags ...string) {
		d.loud(append([]string{program, command, ".", "--forge", "gitea", "--forge-url", d.gitea.URL, "--repo", repository}, flags...)...)
	}
	run := func() { driftbot("run") }

	d.say("Applying the stack in examples/terraform")
	d.setUp()
	tofu("init")
	tofu("apply", "-auto-approve")
	d.commit("Add the app")

	d.say("Tampering: one file is edited by hand and one deleted, a resource is tainted, and a change is merged but not applied")
	d.write("stacks/app/live/site.conf", "listen 80\n")
	d.do(func() error { return os.Remove(filepath.Join(d.dir, "stacks/app/live/maintenance.html")) })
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
		fmt.Println("driftbot is watching, so try a tick, or comment /driftbot adopt local_file.maintenance_page.")
		driftbot("serve", "--listen", "127.0.0.1:0", "--poll", "2s")
		if d.ctx.Err() != nil {
			d.err = nil
		}
		return
	}

	d.say("The page was deleted on purpose, so a maintainer comments /driftbot adopt local_file.maintenance_page")
	d.comment("/driftbot adopt local_file.maintenance_page")
	driftbot("commands")
	d.printComments()
	d.say("Merging that pull request")
	d.merge()
	d.loud("git", "--no-pager", "diff", "ORIG_HEAD", "HEAD")
	run()

	d.say("Reviewing the rest with /driftbot ack, and applying it with driftbot apply")
	d.comment("/driftbot ack")
	driftbot("commands")
	driftbot("apply", "--issue", "1", "--yes")
	d.printComments()
}

func (d *demo) setUp() {
	var bot lab.GiteaUser
	d.do(func() error { return os.CopyFS(d.dir, os.DirFS(filepath.Join(lab.Root(), "examples", "terraform"))) })
	d.do(func() (err error) {
		bot, err = d.gitea.CreateUser("driftbot", "write:issue", "write:repository", "read:user", "read:organization")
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
	d.do(func() error { return d.call("GET", "/issues/1", nil, &issue) })
	d.say("Issue #1: " + issue.Title)
	fmt.Print(page.Visible(issue.Body))
}

// call asks the repository's API as its administrator.
func (d *demo) call(method, path string, in, out any) error {
	return d.gitea.Call(d.gitea.Admin, method, "/repos/"+repository+path, in, out)
}

func (d *demo) comment(text string) {
	d.do(func() error { return d.call("POST", "/issues/1/comments", map[string]string{"body": text}, nil) })
}

func (d *demo) printComments() {
	var comments []struct {
		Body string
		User struct{ Login string }
	}
	d.do(func() error { return d.call("GET", "/issues/1/comments", nil, &comments) })
	for ; d.printed < len(comments); d.printed++ {
		comment := comments[d.printed]
		text, _, _ := strings.Cut(comment.Body, "\n\n<!--")
		fmt.Printf("\n%s commented:\n    %s\n", comment.User.Login, strings.ReplaceAll(text, "\n", "\n    "))
	}
}

// merge merges the pull request that follows the issue and the dashboard, once Gitea has checked that it can, and pulls.
func (d *demo) merge() {
	d.do(func() (err error) {
		for range 100 {
			if err = d.call("POST", "/pulls/3/merge", map[string]string{"Do": "merge"}, nil); err == nil {
				break
			}
			time.Sleep(200 * time.Millisecond)
		}
		return err
	})
	d.quiet("git", "pull", "--ff-only", d.gitea.URL+"/"+repository+".git", "main")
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
