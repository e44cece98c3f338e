package server

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"driftbot/internal/config"
)

func TestSweepsNeverOverlapAndAStopWaitsForTheOneInHand(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	var running, overlaps, sweeps atomic.Int32
	s := &Server{
		Schedules: []config.Schedule{{Cron: "@every 1s"}, {Cron: "@every 1s"}}, SweepAtStart: true,
		Ready:   func(context.Context) error { return errors.New("no credential") },
		Metrics: http.NotFoundHandler(), Log: slog.New(slog.DiscardHandler),
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	s.Sweep = func(context.Context, config.Schedule) {
		if running.Add(1) > 1 {
			overlaps.Add(1)
		}
		defer running.Add(-1)
		if sweeps.Add(1) == 3 {
			response, err := http.Get("http://" + listener.Addr().String() + "/readyz")
			if err != nil || response.Body.Close() != nil || response.StatusCode != http.StatusServiceUnavailable {
				t.Errorf("/readyz with no credential gave %v, %v", response, err)
			}
			cancel()
		}
		time.Sleep(300 * time.Millisecond) // room for the other schedule to start, if it could
	}
	if err := s.Run(ctx, listener); err != nil || overlaps.Load() > 0 || running.Load() > 0 {
		t.Errorf("Run gave %v, after %d overlaps and with %d sweeps still running", err, overlaps.Load(), running.Load())
	}
}

func TestAScheduleKeepsItsTimeZone(t *testing.T) {
	times, err := config.Schedule{Cron: "0 6 * * *", TimeZone: "Europe/Berlin"}.Parse()
	if err != nil {
		t.Fatal(err)
	}
	for month, want := range map[time.Month]int{time.January: 5, time.July: 4} {
		if next := times.Next(time.Date(2027, month, 1, 0, 0, 0, 0, time.UTC)); next.UTC().Hour() != want {
			t.Errorf("in %s it fires at %v", month, next)
		}
	}
}
