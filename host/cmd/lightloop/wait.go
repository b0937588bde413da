package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/client"
	"github.com/lightloop/lightloop/host/internal/output"
)

// interrupts turns Ctrl-C into a cancellation, unless a gentler answer is set. After the
// cancellation, another Ctrl-C kills the program.
type interrupts struct {
	signals chan os.Signal
	gently  atomic.Pointer[func()]
}

func (i *interrupts) listen(cancel func()) {
	i.signals = make(chan os.Signal, 1)
	signal.Notify(i.signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		for received := range i.signals {
			if answer := i.gently.Swap(nil); answer != nil && received == os.Interrupt {
				go (*answer)() // it waits for the agent, and the next signal must not
				continue
			}
			signal.Reset(os.Interrupt, syscall.SIGTERM)
			cancel()
		}
	}()
}

// alsoHangUp makes a closed terminal cancel too, except under nohup.
func (i *interrupts) alsoHangUp() {
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(i.signals, syscall.SIGHUP)
	}
}

// finish waits for a job that has all its rows, with a progress bar, and prints its notes. If the
// job tunes, the first Ctrl-C keeps its best so far.
func (a *app) finish(ctx context.Context, job *client.Job, tunes bool) (api.Result, error) {
	if tunes {
		hurry := func() {
			a.note("\nkeeping the best so far; Ctrl-C again gives up")
			_ = job.Cancel(context.WithoutCancel(ctx), true)
		}
		a.interrupts.gently.Store(&hurry)
		defer a.interrupts.gently.Store(nil)
	}
	bar := a.newBar()
	result, err := job.FinishOrCancel(ctx, bar.show)
	bar.clear()
	for _, note := range result.Notes {
		a.note("note: %s", note)
	}
	return result, err
}

// bar shows progress when standard error is a terminal and the work takes a while.
type bar struct {
	drawn *progressbar.ProgressBar
	after time.Time
}

const barSteps = 1000

func (a *app) newBar() bar {
	if file, ok := a.stderr.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return bar{}
	}
	return bar{after: time.Now().Add(150 * time.Millisecond), drawn: progressbar.NewOptions(barSteps,
		progressbar.OptionSetWriter(a.stderr), progressbar.OptionSetPredictTime(false), progressbar.OptionThrottle(50*time.Millisecond))}
}

func (b bar) show(p api.Progress) {
	if b.drawn == nil || time.Now().Before(b.after) {
		return
	}
	if p.Best > 0 {
		p.Stage += fmt.Sprintf(", best %.3g", p.Best)
	}
	b.drawn.Describe(output.Printable(p.Stage))
	_ = b.drawn.Set(min(int(p.Fraction*barSteps), barSteps-1)) // a full bar would never move again
}

func (b bar) clear() {
	if b.drawn != nil {
		_ = b.drawn.Clear()
	}
}

// interruptible gives up on work that may be waiting for standard input, once ctx ends.
func interruptible[T any](ctx context.Context, work func() (T, error)) (none T, err error) {
	var value T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = work()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
