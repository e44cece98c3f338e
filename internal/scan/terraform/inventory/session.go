package inventory

import (
	"context"
	"errors"
	"sync"
	"time"

	"driftbot/internal/hazard/catalog"
	"driftbot/internal/scan/terraform/provider"
)

// This file runs the provider for one region, and outlives its crashes.

const (
	// mostCalls is fewer than the ten that a plan makes at a time.
	mostCalls   = 8
	callTimeout = 5 * time.Minute
)

type session struct {
	cloud *catalog.Cloud
	way   entrance
	start func()
	slots chan struct{}

	// mutex is held whole to start the provider again.
	mutex    sync.RWMutex
	provider *provider.Provider
	stop     func()
	// err is why there is no provider.
	err error
}

func newSession(ctx context.Context, cloud *catalog.Cloud, way entrance, region, sockets string) *session {
	settings := provider.Values{cloud.RegionSetting: region}
	for name, value := range cloud.Settings {
		settings[name] = value
	}
	s := &session{cloud: cloud, way: way, slots: make(chan struct{}, mostCalls)}
	s.start = func() {
		s.close()
		s.provider, s.stop, s.err = provider.Resume(ctx, way.Setup, settings, way.target.Dir(), sockets)
	}
	s.start()
	return s
}

func (s *session) close() {
	if s.stop != nil {
		s.stop()
	}
}

type call func(context.Context, *provider.Provider) error

// ask makes a call to a service. After a crash it makes the call again with no other beside it, so only the one at fault fails.
func (s *session) ask(ctx context.Context, service string, do call) error {
	if !s.way.reaches(s.cloud, service) {
		return errElsewhere
	}
	s.slots <- struct{}{}
	defer func() { <-s.slots }()
	s.mutex.RLock()
	crashed := s.provider
	err := s.try(ctx, do)
	s.mutex.RUnlock()
	if !errors.Is(err, provider.ErrNoAnswer) {
		return err
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.provider == crashed {
		s.start()
	}
	if err = s.try(ctx, do); errors.Is(err, provider.ErrNoAnswer) {
		s.start()
	}
	return err
}

var errNotStarted = errors.New("the provider could not be started")

func (s *session) try(ctx context.Context, do call) error {
	if s.err != nil {
		return errors.Join(ctx.Err(), errNotStarted)
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	err := do(ctx, s.provider)
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}
