package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"driftbot/internal/drift"
	"driftbot/internal/render"
	"driftbot/internal/resolve/apply"
	"driftbot/internal/resolve/apply/applier"
	"driftbot/internal/scan"
	"driftbot/internal/text/prose"
)

func (a *app) applyCommand() *cobra.Command {
	var order applier.Order
	var yes bool
	cmd := &cobra.Command{
		Use:   "apply [DIR] --issue N",
		Short: "Apply what an issue shows, once all of it is reviewed",
		Long: "Plan afresh with the state's lock, and apply that plan only if it is what the issue shows and every review box is ticked.\n\n" +
			"It runs with your own credentials, in a clean checkout of the scanned branch, and records the result on the issue.",
		Example: "  DRIFTBOT_TOKEN=... driftbot apply --issue 12",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			order.Issue = strings.TrimSpace(order.Issue)
			if order.Issue == "" {
				return errors.New("name the issue to apply, as in --issue 12")
			}
			order.Dir = argumentOr(args, ".")
			order.Confirm = func(plan drift.Report, remarks []prose.Text) error { return a.confirm(ctx, plan, remarks, yes) }
			order.Unattended = yes
			order.Print = func(text []byte) { _, _ = fmt.Fprintf(a.Stderr, "%s\n", text) }
			// Ctrl-C also ends a `tee` behind this, and the result still has to reach the issue.
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
			return a.apply(ctx, order)
		},
	}
	set := cmd.Flags()
	set.StringVar(&order.Issue, "issue", "", "the issue's `number` or address, or the name of its target")
	set.BoolVar(&yes, "yes", false, "apply without asking")
	set.Var(parsed("digest", "", func(text string) error {
		digest, err := apply.ParseDigest(text)
		order.Digest = &digest
		return err
	}), "digest", "what /driftbot apply passed to the workflow; the issue must still be what its author saw")
	set.IntVar(&order.ForgetSerial, "forget-serial", 0, "start from a state that is older than this `serial`, which the last apply left")
	set.BoolVar(&order.Throwaway, "throwaway-checkout", false, "refuse a stack whose new state would be a local file that may go with this checkout")
	set.StringVar(&order.Branch, "branch", "", "the `branch` that driftbot scans (default: the operator's, or the repository's default)")
	set.StringVar(&order.Bot, "bot", "", "the `login` that writes the issues (default: any account with write access)")
	a.flags.addValues(set)
	a.flags.addInventory(set)
	a.flags.addCache(set)
	a.flags.addForge(set)
	return cmd
}

func (a *app) apply(ctx context.Context, order applier.Order) error {
	if dryRun, _ := strconv.ParseBool(a.getenv("DRIFTBOT_DRY_RUN")); dryRun {
		return errors.New("DRIFTBOT_DRY_RUN is set, and an apply has no dry run; unset it, and answer no to see the plan alone")
	}
	if _, err := scan.OpenConfig(order.Dir, a.Engines); err != nil {
		return err
	}
	f, err := a.connect(ctx, order.Dir)
	if err != nil {
		return err
	}
	outcome, err := applier.Apply(ctx, f, order)
	if outcome.Repository == "" {
		return err
	}
	run := a.beginRun(false)
	run.take(ctx, outcome)
	return run.end(err)
}

// confirm shows the plan, and asks unless the answer was given beforehand.
func (a *app) confirm(ctx context.Context, plan drift.Report, remarks []prose.Text, yes bool) error {
	text := render.Text(drift.Document{Reports: []drift.Report{plan}}, a.Engines.Wording(), a.colour())
	for _, remark := range remarks {
		text += prose.Plain(remark) + "\n"
	}
	if err := a.print(text); err != nil || yes {
		return err
	}
	_, _ = fmt.Fprint(a.Stderr, "\nApply this? Only \"yes\" does: ")
	answers := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(a.Stdin).ReadString('\n') // no answer is a no
		answers <- answer
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case answer := <-answers:
		if !strings.EqualFold(strings.TrimSpace(answer), "yes") {
			return errors.New(`the answer was not "yes"; in a pipeline, give --yes`)
		}
		return nil
	}
}
