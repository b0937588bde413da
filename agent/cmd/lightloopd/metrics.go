package main

import (
	"context"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"golang.org/x/net/netutil"

	"github.com/lightloop/lightloop/agent/api"
)

const (
	maxScrapers = 16
	scrapeLimit = 10 * time.Second
)

// onLoopback gives a host to an address that has none.
func onLoopback(address string) string {
	if strings.HasPrefix(address, ":") {
		return "127.0.0.1" + address
	}
	return address
}

func serveMetrics(ctx context.Context, listener net.Listener, status statusCollector) error {
	registry := prometheus.NewRegistry()
	registry.MustRegister(status, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	server := &http.Server{Handler: mux, ReadTimeout: scrapeLimit, WriteTimeout: scrapeLimit, MaxHeaderBytes: 8 << 10}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(netutil.LimitListener(listener, maxScrapers)) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		// Shutdown waits for a scrape, which may be reading the registers of the board about to close.
		return server.Shutdown(context.WithoutCancel(ctx))
	}
}

// statusCollector turns the agent's status into metrics, at each scrape.
type statusCollector func() (api.Status, error)

// Describe declares nothing, since which metrics there are depends on the board.
func (statusCollector) Describe(chan<- *prometheus.Desc) {}

func (status statusCollector) Collect(metrics chan<- prometheus.Metric) {
	emit := func(name string, value float64, help string, labels prometheus.Labels) {
		kind := prometheus.GaugeValue
		if strings.HasSuffix(name, "_total") {
			kind = prometheus.CounterValue
		}
		metrics <- prometheus.MustNewConstMetric(prometheus.NewDesc("lightloop_"+name, help, nil, labels), kind, value)
	}
	s, err := status()
	emit("board_up", indicator(err == nil), "Whether the board is open and gave its status.", nil)
	if err != nil {
		return
	}
	count, lock := s.Counters, s.Lock
	emit("info", 1, "The agent's version, and what computes.", prometheus.Labels{"version": s.Version, "board": strings.ToValidUTF8(s.Board, "?")})
	emit("models", float64(s.Models), "Stored models.", nil)
	emit("connections", float64(s.Connections), "Connected hosts.", nil)
	emit("jobs", float64(len(s.Jobs)), "Open jobs, streams included.", nil)
	emit("samples_total", float64(count.Samples), "Samples round the loop.", nil)
	emit("transfers_total", float64(count.Transfers), "DMA transfers.", nil)
	emit("transfer_faults_total", float64(count.Faults), "DMA transfers that failed.", nil)
	emit("drains_total", float64(count.Drains), "Pauses of the converters.", nil)
	for stage, clips := range map[string]uint64{"dac": count.DACClips, "trim": count.TrimClips, "fir": count.FIRClips} {
		emit("clips_total", float64(clips), "Samples that saturated.", prometheus.Labels{"stage": stage})
	}
	for _, state := range []api.LockState{api.Locked, api.Relocking, api.Lost, api.Unlocked} {
		emit("lock_state", indicator(lock.State == state), "Whether the bias lock is in this state.", prometheus.Labels{"state": string(state)})
	}
	for event, times := range map[string]int64{"glitch": lock.Glitches, "loss": lock.Losses, "relock": lock.Relocks, "wrap": lock.Wraps} {
		emit("lock_events_total", float64(times), "Events of the bias lock.", prometheus.Labels{"event": event})
	}
	emit("lock_residual_radians", lock.Residual, "The lock's estimate of its rms phase error.", nil)
	emit("lock_drift_radians", lock.Drift, "How far the modulator has moved since calibration.", nil)
	emit("light_power_ratio", lock.Power, "The light's span as a part of that at calibration.", nil)
	for _, p := range s.Pipelines {
		name := prometheus.Labels{"pipeline": p.Name}
		emit("pipeline_up", indicator(p.Problem == ""), "Whether every part of the pipeline works.", name)
		emit("pipeline_sensors", float64(p.Sensors), "Sensors with a loop state.", name)
		emit("pipeline_queued_rows", float64(p.Queued), "Rows that wait for the model.", name)
		emit("pipeline_breaks_total", float64(p.Breaks), "Broken connections and unclean stops.", name)
		for fate, rows := range map[string]int64{"answered": p.Answered, "dropped": p.Dropped, "rejected": p.Rejected, "repeated": p.Repeated, "lost": p.Lost} {
			emit("pipeline_rows_total", float64(rows), "Rows, by what became of them.", prometheus.Labels{"pipeline": p.Name, "fate": fate})
		}
	}
}

func indicator(on bool) float64 {
	if on {
		return 1
	}
	return 0
}
