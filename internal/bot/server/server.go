// Package server keeps driftbot up: sweeps on a schedule, commands by polling and by webhook, and health and metrics over HTTP.
//
// Sweeps never overlap. A webhook is only a hint to look at one repository now, so
// a lost, repeated or reordered delivery does no harm: what to do is read from
// the forge. With no secret there is no webhook route.
package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/robfig/cron/v3"

	"driftbot/internal/config"
)

// Server is the long-running bot.
type Server struct {
	Schedules []config.Schedule
	// SweepAtStart runs one sweep of everything without waiting for a schedule.
	SweepAtStart bool
	// Poll is the time between looks for commands. Zero leaves them to sweeps and webhooks.
	Poll time.Duration
	// Sweep and Commands do the work, and log their own failures. Commands gets "" for all repositories.
	Sweep    func(ctx context.Context, schedule config.Schedule)
	Commands func(ctx context.Context, repository string)
	// Push scans what a push has touched. It never runs beside a sweep.
	Push func(ctx context.Context, push Hint)
	// Ready says why the bot cannot work, if it cannot. It is asked until it has once said nothing.
	Ready func(ctx context.Context) error

	WebhookSecret []byte
	Metrics       http.Handler
	Log           *slog.Logger

	sweeping sync.Mutex
	ready    atomic.Bool
}

// Run serves until the context ends, and returns once the work in hand has stopped.
func (s *Server) Run(ctx context.Context, listener net.Listener) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	clock := cron.New(cron.WithLogger(cron.DiscardLogger), cron.WithChain(cron.SkipIfStillRunning(cron.DiscardLogger)))
	for _, schedule := range s.Schedules {
		times, err := schedule.Parse()
		if err != nil {
			return err
		}
		clock.Schedule(times, cron.FuncJob(func() { s.sweep(ctx, schedule) }))
		s.Log.Info("scheduled", "cron", schedule.Cron, "next", times.Next(time.Now()).Format(time.RFC3339))
	}

	hook := webhook{secret: s.WebhookSecret, commands: newHints(), pushes: newHints(), log: s.Log}
	var workers sync.WaitGroup
	workers.Go(func() { s.becomeReady(ctx) })
	workers.Go(func() {
		hook.commands.serve(ctx, func(ctx context.Context, hint Hint) { s.Commands(ctx, hint.Repository) })
	})
	workers.Go(func() { hook.pushes.serve(ctx, s.push) })
	workers.Go(func() { s.poll(ctx) })
	if s.SweepAtStart {
		workers.Go(func() { s.sweep(ctx, config.Schedule{}) })
	}
	clock.Start()

	web := &http.Server{Handler: s.routes(ctx, hook), ReadHeaderTimeout: 10 * time.Second, ReadTimeout: 30 * time.Second, IdleTimeout: 2 * time.Minute}
	served := make(chan error, 1)
	go func() { served <- web.Serve(listener) }()
	s.Log.Info("listening", "address", listener.Addr().String(), "webhooks", len(s.WebhookSecret) > 0)
	var err error
	select {
	case err = <-served:
	case <-ctx.Done():
	}

	s.Log.Info("stopping")
	cancel()
	<-clock.Stop().Done()
	workers.Wait()
	return errors.Join(err, web.Close())
}

func (s *Server) routes(ctx context.Context, hook webhook) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprintln(w, "ok") })
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		if !s.ready.Load() || ctx.Err() != nil {
			http.Error(w, "not ready; the log says why", http.StatusServiceUnavailable)
			return
		}
		_, _ = fmt.Fprintln(w, "ok")
	})
	mux.Handle("GET /metrics", s.Metrics)
	if len(s.WebhookSecret) > 0 {
		mux.Handle("POST /webhook", hook)
	}
	return mux
}

func (s *Server) sweep(ctx context.Context, schedule config.Schedule) {
	if jitter := time.Duration(schedule.Jitter); jitter > 0 && !pause(ctx, rand.N(jitter)) {
		return
	}
	s.sweeping.Lock()
	defer s.sweeping.Unlock()
	if ctx.Err() == nil {
		s.Sweep(ctx, schedule)
	}
}

func (s *Server) push(ctx context.Context, push Hint) {
	s.sweeping.Lock()
	defer s.sweeping.Unlock()
	s.Push(ctx, push)
}

func (s *Server) poll(ctx context.Context) {
	for s.Poll > 0 && pause(ctx, s.Poll) {
		s.Commands(ctx, "")
	}
}

func (s *Server) becomeReady(ctx context.Context) {
	const retry = 30 * time.Second
	for {
		err := s.Ready(ctx)
		s.ready.Store(err == nil)
		if err == nil || ctx.Err() != nil {
			return
		}
		s.Log.Error("not ready", "error", err)
		if !pause(ctx, retry) {
			return
		}
	}
}

// pause waits, and reports whether the context is still alive.
func pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(length):
		return true
	}
}
