package cli

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"time"
	_ "time/tzdata" // a container image may have none

	"github.com/spf13/cobra"

	"driftbot/internal/bot/fleet"
	"driftbot/internal/bot/server"
	"driftbot/internal/config"
)

// drain is how long a sync may go on after SIGTERM. Kubernetes waits 30 seconds.
const drain = 20 * time.Second

func (a *app) serveCommand() *cobra.Command {
	s := &server.Server{Poll: time.Minute}
	var listen string
	var schedule config.Schedule
	cmd := &cobra.Command{
		Use:   "serve [DIR]",
		Short: "Stay up: run on a schedule, take webhooks, and serve health and metrics",
		Long: "Stay up: run on a schedule, and serve /healthz, /readyz and /metrics.\n\n" +
			"With DRIFTBOT_WEBHOOK_SECRET or DRIFTBOT_WEBHOOK_SECRET_FILE, signed deliveries to /webhook make commands immediate, and have a push scanned.",
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := argumentOr(args, "")
			a.accounts.BudgetPeriod = time.Hour
			s.Schedules = a.operator.Schedule
			if len(s.Schedules) == 0 || schedule.Cron != "" {
				schedule.Cron = cmp.Or(schedule.Cron, "0 */6 * * *")
				s.Schedules = []config.Schedule{schedule}
			}
			if err := a.giveWork(cmd.Context(), s, dir); err != nil {
				return err
			}
			listener, err := new(net.ListenConfig).Listen(cmd.Context(), "tcp", listen)
			if err != nil {
				return fmt.Errorf("%w; choose another address with --listen", err)
			}
			return s.Run(cmd.Context(), listener)
		},
	}
	cmd.Flags().StringVar(&listen, "listen", ":8080", "the `address` to serve on")
	cmd.Flags().StringVar(&schedule.Cron, "schedule", "", "a `cron` expression (default: the configuration's, or every six hours)")
	cmd.Flags().StringVar(&schedule.TimeZone, "time-zone", "", "the `zone` of --schedule (default UTC)")
	cmd.Flags().BoolVar(&s.SweepAtStart, "run-at-start", true, "sweep once without waiting for the schedule")
	cmd.Flags().Var(duration(&s.Poll), "poll", "how often to look for commands; 0 turns that off (default 1m)")
	a.flags.addScanning(cmd.Flags())
	a.flags.addForge(cmd.Flags())
	a.flags.addWriting(cmd.Flags())
	return cmd
}

// giveWork gives the server its work, and fails now on settings that could never do it.
func (a *app) giveWork(ctx context.Context, s *server.Server, dir string) error {
	if _, err := a.connect(ctx, dir); err != nil {
		return err
	}
	secret, err := a.credentials.Read("DRIFTBOT_WEBHOOK_SECRET", a.getenv("DRIFTBOT_WEBHOOK_SECRET_FILE"))
	if err != nil {
		return err
	}
	s.WebhookSecret = []byte(secret)
	s.Metrics = a.metrics.Handler()
	s.Log = a.log
	s.Sweep = func(ctx context.Context, schedule config.Schedule) {
		a.visitAndLog(ctx, fleet.Visit{Dir: dir, Repositories: schedule.Repositories}, schedule.Targets)
	}
	s.Commands = func(ctx context.Context, repository string) {
		v := fleet.Visit{Dir: dir, CommandsOnly: true}
		if repository != "" {
			v.Repositories = []string{repository}
		}
		a.visitAndLog(ctx, v, nil)
	}
	s.Push = func(ctx context.Context, push server.Hint) {
		a.visitAndLog(ctx, fleet.Visit{Dir: dir, Repositories: []string{push.Repository}, Push: &fleet.Push{Branch: push.Branch, Before: push.Before}}, nil)
	}
	s.Ready = func(ctx context.Context) error {
		f, err := a.connect(ctx, dir)
		if err != nil {
			return err
		}
		return f.Ready(ctx)
	}
	return nil
}

func (a *app) visitAndLog(ctx context.Context, v fleet.Visit, targets []string) {
	adjust := func(f *fleet.Fleet) {
		f.Drain = drain
		if len(targets) > 0 {
			f.Scan.Share.Filters = targets
		}
	}
	run := a.beginRun(!v.CommandsOnly && v.Push == nil)
	err := a.visit(ctx, v, adjust, func(ctx context.Context, outcome fleet.Outcome) {
		for _, done := range outcome.Done {
			a.log.Info(string(done.Verb), "repository", outcome.Repository, "target", done.Subject(), "issue", done.URL)
		}
		for _, told := range outcome.Told {
			a.log.Info("warn", "repository", outcome.Repository, "pull_request", told.URL, "status", told.Status.State)
		}
		run.note(context.WithoutCancel(ctx), outcome)
	})
	if ctx.Err() != nil {
		return
	}
	if err = run.end(err); err != nil {
		a.log.Error("the run was not complete", "error", err)
	} else if run.sweep {
		a.log.Info("swept", "seconds", time.Since(run.began).Round(time.Second).Seconds())
	}
}
