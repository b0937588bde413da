//go:build trial && linux

package trial

import (
	"context"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"runtime/pprof"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lightloop/lightloop/agent"
	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/client"
)

var soakFor = flag.Duration("soak", 10*time.Minute, "how long the soak lasts")

const (
	soakClients = 50
	// tolerance is for one answer. The series has a deviation of 0.3, and the models an rms error
	// of about 0.01, so another stream's state or a wrong phase is far outside it.
	tolerance = 0.15
)

type soak struct {
	b                               *testing.B
	address                         string
	checked, flagged, models, drops atomic.Int64
}

// BenchmarkSoak has the agent in this process, so that its heap and goroutines can be counted.
func BenchmarkSoak(b *testing.B) {
	dir := shortDir(b)
	a := check(agent.Open(b.Context(), agent.Options{Twin: "rough", State: dir}))(b)
	listener := check(net.Listen("unix", filepath.Join(dir, "agent.sock")))(b)
	serving, stop := context.WithCancel(b.Context())
	served := make(chan error)
	go func() { served <- a.Serve(serving, listener) }()
	time.Sleep(time.Second) // for Serve to start its own goroutines
	goroutines := runtime.NumGoroutine()

	s := &soak{b: b, address: "unix:" + listener.Addr().String()}
	end := time.Now().Add(*soakFor)
	var clients sync.WaitGroup
	for id := range soakClients {
		clients.Go(func() { s.client(id, end) })
	}
	var heaps []float64
	for range 60 {
		time.Sleep(*soakFor / 60)
		heaps = append(heaps, heapMB())
	}
	clients.Wait()
	for deadline := time.Now().Add(10 * time.Second); runtime.NumGoroutine() > goroutines; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			_ = pprof.Lookup("goroutine").WriteTo(os.Stderr, 1)
			b.Fatalf("%d goroutines leaked", runtime.NumGoroutine()-goroutines)
		}
	}

	status := check(a.Status())(b)
	early, late := median(heaps[10:30]), median(heaps[40:])
	if late > 1.25*early+2 || len(status.Jobs) > 0 || s.flagged.Load() > s.checked.Load()/100 || s.checked.Load() == 0 {
		b.Errorf("the heap went from %.1f to %.1f MB, %d jobs are left, and %d rows were flagged beside %d checked", early, late, len(status.Jobs), s.flagged.Load(), s.checked.Load())
	}
	for unit, value := range map[string]float64{
		"answers": float64(s.checked.Load()), "flagged": float64(s.flagged.Load()), "models": float64(s.models.Load()), "drops": float64(s.drops.Load()),
		"early-MB": early, "late-MB": late, "idle-MB": heapMB(), "simulated-s": status.Lock.Seconds, "wraps": float64(status.Lock.Wraps), "samples": float64(status.Counters.Samples),
	} {
		b.ReportMetric(value, unit)
	}
	stop()
	check(0, <-served)(b)
	check(0, a.Close())(b)
}

func heapMB() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / 1e6
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// client trains a model of its own design, and then uses it in every way, until the end.
func (s *soak) client(id int, end time.Time) {
	random := rand.New(rand.NewPCG(uint64(id), 0))
	request := training(fmt.Sprint("m", id), 0)
	request.Design = fmt.Sprintf("nodes = %d\ndelay = %d\nphase = %g\ngain = 0.4\nnode_bias = 0.4\nmask = 'uniform'", 100+id, 101+id, 0.4+0.01*float64(id))
	for turn := 0; time.Now().Before(end) && !s.b.Failed(); turn++ {
		c, err := client.Dial(s.b.Context(), s.address)
		if err == nil {
			err = s.visit(c, random, request, turn)
			_ = c.Close()
		}
		if err != nil {
			s.b.Errorf("client %d, turn %d: %v", id, turn, err)
		}
	}
}

func (s *soak) visit(c *client.Client, random *rand.Rand, request api.Train, turn int) error {
	ctx, x := s.b.Context(), logistic(0.2+0.6*random.Float64(), 3001)
	choice := random.IntN(6)
	switch {
	case turn == 0 || choice == 0:
		result, err := train(ctx, c, request, x)
		if s.models.Add(1); err == nil && result.Scores[0].RMSE > tolerance/5 {
			err = fmt.Errorf("a model's error is %g", result.Scores[0].RMSE)
		}
		return err
	case choice == 1: // leave in the middle of a training's rows, or of a call
		s.drops.Add(1)
		ctx, cancel := context.WithTimeout(ctx, time.Duration(random.IntN(3000))*time.Microsecond)
		defer cancel()
		if _, err := train(ctx, c, request, x); ctx.Err() == nil {
			return err
		}
		return nil
	case choice == 2:
		return s.answers(c, "predict", api.Use{Model: request.Name}, x, 1000, true)
	case choice == 3:
		return s.answers(c, "stream", api.Stream{Learn: true, New: &api.Blank{Shape: request.Shape, Plan: request.Plan}}, x, 100, true)
	}
	return s.answers(c, "stream", api.Stream{Model: request.Name}, x[:301], 1+random.IntN(3), choice == 4)
}

// answers checks each answer to x against the value that follows. Unless tidy, it then leaves
// with the job open.
func (s *soak) answers(c *client.Client, kind string, request any, x []float64, chunk int, tidy bool) error {
	ctx := s.b.Context()
	job, err := c.Open(ctx, kind, request)
	if err != nil {
		return err
	}
	for first := 0; first < len(x)-1; first += chunk {
		answers, err := job.Feed(ctx, api.Chunk{Rows: api.Floats(x[first:min(first+chunk, len(x)-1)], 1)})
		if err != nil {
			return err
		}
		for i, prediction := range answers.Values.Values(nil) {
			switch flag := answers.Flags[i]; {
			case flag == api.Warming && first+i < len(x)/2:
			case flag != 0:
				s.flagged.Add(1)
			case !(math.Abs(prediction-x[first+i+1]) < tolerance):
				return fmt.Errorf("%s %+v, row %d: %g for %g", kind, request, first+i, prediction, x[first+i+1])
			default:
				s.checked.Add(1)
			}
		}
	}
	if !tidy {
		s.drops.Add(1)
		return nil
	}
	_, err = job.Finish(ctx, nil)
	return err
}
