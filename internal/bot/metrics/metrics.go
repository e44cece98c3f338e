// Package metrics keeps what scans found as Prometheus metrics, for /metrics, a Pushgateway or a text file.
//
// A filtered run changes only its own targets' share, and a failed run never
// moves or erases the time of the last success. The names are an interface: add, never rename.
package metrics

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/prometheus/client_golang/prometheus/push"

	"driftbot/internal/config"
	"driftbot/internal/drift"
)

// The first three also get the label repository.
var (
	items       = prometheus.NewDesc("driftbot_items", "Findings at the last scan.", []string{"action", "risk"}, nil)
	targets     = prometheus.NewDesc("driftbot_targets", "Targets by the status of their last scan.", []string{"status"}, nil)
	scanSeconds = prometheus.NewDesc("driftbot_scan_duration_seconds", "How long a target's last scan took.", []string{"target"}, nil)
	runSeconds  = prometheus.NewDesc("driftbot_run_duration_seconds", "How long the last sweep took.", nil, nil)
	runOK       = prometheus.NewDesc("driftbot_last_run_success", "1 if the last sweep synced every repository.", nil, nil)
	lastSuccess = prometheus.NewDesc("driftbot_last_success_timestamp_seconds", "When a sweep last synced every repository.", nil, nil)
)

// Recorder is the state behind the metrics. Its zero value is ready, and it is safe for concurrent use.
type Recorder struct {
	mutex        sync.Mutex
	repositories map[string]map[string]summary
	swept, ok    bool
	took         time.Duration
	lastSuccess  int64
}

type summary struct {
	path    string
	status  drift.Status
	seconds float64
	items   map[kind]int
}

type kind struct {
	action drift.Action
	risk   drift.Risk
}

// Scanned takes in one repository's reports.
func (r *Recorder) Scanned(repository string, document drift.Document) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.repositories == nil {
		r.repositories = map[string]map[string]summary{}
	}
	if r.repositories[repository] == nil {
		r.repositories[repository] = map[string]summary{}
	}
	known, removed := r.repositories[repository], document.Scope.Removed()
	maps.DeleteFunc(known, func(target string, s summary) bool { return removed(target, s.path) })
	for _, report := range document.Reports {
		s := summary{path: report.Path, status: report.Status, seconds: report.Seconds, items: map[kind]int{}}
		for _, item := range report.Findings() {
			s.items[kind{item.Action, item.Risk}]++
		}
		if !report.Status.Complete() && len(s.items) == 0 { // a failed scan does not mean that the drift is gone
			s.items = known[report.Target].items
		}
		known[report.Target] = s
	}
}

// Swept records the end of a sweep.
func (r *Recorder) Swept(at time.Time, took time.Duration, ok bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.swept = true
	r.ok = ok
	r.took = took
	if ok {
		r.lastSuccess = at.Unix()
	}
}

func gauge(out chan<- prometheus.Metric, description *prometheus.Desc, value float64, labels ...string) {
	if metric, err := prometheus.NewConstMetric(description, prometheus.GaugeValue, value, labels...); err == nil {
		out <- metric
	}
}

// collectTargets collects one repository's gauges. Zeros are sent too, so that they replace what a Pushgateway holds.
func collectTargets(known map[string]summary) prometheus.CollectorFunc {
	return func(out chan<- prometheus.Metric) {
		byKind, byStatus := map[kind]int{}, map[drift.Status]int{}
		for target, s := range known {
			byStatus[s.status]++
			for k, count := range s.items {
				byKind[k] += count
			}
			gauge(out, scanSeconds, s.seconds, target)
		}
		for _, status := range drift.Statuses {
			gauge(out, targets, float64(byStatus[status]), string(status))
		}
		for _, action := range drift.Actions {
			for _, risk := range drift.Risks {
				gauge(out, items, float64(byKind[kind{action, risk}]), string(action), string(risk))
			}
		}
	}
}

func (r *Recorder) collectSweep(out chan<- prometheus.Metric) {
	if r.swept {
		gauge(out, runSeconds, r.took.Seconds())
		gauge(out, runOK, map[bool]float64{true: 1}[r.ok])
	}
	if r.lastSuccess > 0 {
		gauge(out, lastSuccess, float64(r.lastSuccess))
	}
}

// Describe implements prometheus.Collector. It promises nothing, since the repositories are not known yet.
func (r *Recorder) Describe(chan<- *prometheus.Desc) {}

// Collect implements prometheus.Collector.
func (r *Recorder) Collect(out chan<- prometheus.Metric) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for repository, known := range r.repositories {
		prometheus.WrapCollectorWith(prometheus.Labels{"repository": repository}, collectTargets(known)).Collect(out)
	}
	r.collectSweep(out)
}

func (r *Recorder) registry() *prometheus.Registry {
	registry := prometheus.NewRegistry()
	registry.MustRegister(r)
	return registry
}

// Handler serves /metrics.
func (r *Recorder) Handler() http.Handler {
	registry := r.registry()
	registry.MustRegister(collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{})
}

var savedSuccess = regexp.MustCompile(`(?m)^driftbot_last_success_timestamp_seconds (\S+)$`)

// Publish leaves a one-shot run's metrics where the operator wants them.
func (r *Recorder) Publish(ctx context.Context, to config.Metrics, shard drift.Shard) error {
	var problems []error
	if to.Pushgateway != "" {
		if err := r.push(ctx, to.Pushgateway, shard); err != nil {
			problems = append(problems, fmt.Errorf("cannot push the metrics: %w", err))
		}
	}
	if to.File != "" {
		earlier, _ := os.ReadFile(to.File)
		if match := savedSuccess.FindSubmatch(earlier); match != nil && r.lastSuccess == 0 {
			seconds, _ := strconv.ParseFloat(string(match[1]), 64)
			r.lastSuccess = int64(seconds)
		}
		if err := prometheus.WriteToTextfile(to.File, r.registry()); err != nil {
			problems = append(problems, fmt.Errorf("cannot write the metrics: %w", err))
		}
	}
	return errors.Join(problems...)
}

// push gives each repository a group of its own, so that separate runs do not erase each other.
// It uses Add, which unlike Push leaves the last success standing when this run has none.
func (r *Recorder) push(ctx context.Context, address string, shard drift.Shard) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	group := func() *push.Pusher {
		pusher := push.New(address, "driftbot").Client(&http.Client{Timeout: 15 * time.Second})
		return pusher.Grouping("shard", strconv.Itoa(shard.Index)).Collector(prometheus.CollectorFunc(r.collectSweep))
	}
	if len(r.repositories) == 0 {
		return group().AddContext(ctx)
	}
	// What a run that reached no repository left there is out of date.
	stale := group().Delete()
	for repository, known := range r.repositories {
		if err := group().Grouping("repository", repository).Collector(collectTargets(known)).AddContext(ctx); err != nil {
			return err
		}
	}
	return stale
}
