package ansible

import (
	"slices"

	"driftbot/internal/scan/ansible/rules"
)

// A handler is one that applying would run on one host.
type handler struct {
	rules.Handler
	// names are those that it answers to, and notifies those that it calls in turn.
	names, notifies []string
}

type taskOnHost struct {
	host string
	task *task
}

// handlersByHost lists the notified handlers, less those that their own condition turns off.
func (r *reporter) handlersByHost() map[string][]*handler {
	runs := map[taskOnHost][]*taskResult{}
	for _, res := range r.run.results {
		if res.task.Handler {
			runs[taskOnHost{res.Host, res.task}] = append(runs[taskOnHost{res.Host, res.task}], res)
		}
	}
	handlers := map[string][]*handler{}
	for host, notifications := range r.run.notified {
		for _, n := range notifications {
			t := n.handler
			h := &handler{Handler: rules.Handler{Address: t.title, Module: t.module(), Args: t.Written}, names: n.Names}
			own := runs[taskOnHost{host, t}]
			wouldRun := len(own) == 0 || t.asksForCheckMode() // with no result, the host dropped out first
			for _, res := range own {
				if res.Status != excluded {
					wouldRun = true
					h.Args = res.Args
				}
				if res.Change != nil {
					h.notifies = append(h.notifies, res.Notify...)
				}
			}
			if wouldRun {
				handlers[host] = append(handlers[host], h)
			}
		}
	}
	return handlers
}

// notifiedBy returns the handlers that a change sets off, directly or through other handlers.
// Ansible's own event does not say which task a notification came from.
func notifiedBy(res *taskResult, handlers []*handler) []*handler {
	var reached []*handler
	for calls := slices.Clone(res.Notify); len(calls) > 0; calls = calls[1:] {
		for _, h := range handlers {
			known := slices.ContainsFunc(reached, func(other *handler) bool { return other.Address == h.Address })
			if !known && slices.Contains(h.names, calls[0]) {
				reached = append(reached, h)
				calls = append(calls, h.notifies...)
			}
		}
	}
	return reached
}
