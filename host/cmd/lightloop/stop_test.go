//go:build unix

package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestALearningStreamSavesHoweverItIsStopped(t *testing.T) {
	for name, stop := range map[string]os.Signal{"Ctrl-C": os.Interrupt, "a closed terminal": syscall.SIGHUP, "a closed pipe": nil} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("LIGHTLOOP_HOME", t.TempDir())
			signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP) // or the program would inherit a nohup
			defer signal.Reset(syscall.SIGHUP)
			command, in, out := learnInStep(t)
			if stop != nil {
				_ = command.Process.Signal(stop)
			} else {
				_ = out.Close()
				_, _ = fmt.Fprintln(in, wave(300))
			}
			if err := command.Wait(); (err == nil) != (stop != nil) {
				t.Errorf("it ended with %v", err)
			}
			if shown, err := exec.Command("lightloop", "models", "show", "m").Output(); !strings.Contains(string(shown), "learned online") {
				t.Errorf("the model is %q (%v)", shown, err)
			}
		})
	}
}

// learnInStep writes no row until the last has its answer, so buffering would stall it.
func learnInStep(t *testing.T) (*exec.Cmd, io.Writer, io.Closer) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	command := exec.CommandContext(ctx, "lightloop", "stream", "m", "--learn", "--nodes", "20")
	in, _ := command.StdinPipe() // these fail only when called twice
	out, _ := command.StdoutPipe()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	answers := bufio.NewScanner(out)
	for row := range 300 {
		line, want := fmt.Sprint(wave(row)), fmt.Sprint(row+1, ",")
		if row == 0 {
			line, want = "wave", "row,"
		}
		if _, err := fmt.Fprintln(in, line); err != nil || !answers.Scan() || !strings.HasPrefix(answers.Text(), want) {
			t.Fatalf("line %d got %q (%v)", row, answers.Text(), err)
		}
	}
	return command, in, out
}

func TestASecondInterruptDoesNotWaitForTheAnswerToTheFirst(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var i interrupts
	i.gently.Store(new(func() { <-ctx.Done() }))
	i.listen(cancel)
	i.signals <- os.Interrupt
	i.signals <- os.Interrupt
	if <-ctx.Done(); !errors.Is(ctx.Err(), context.Canceled) {
		t.Error("the second was not heeded")
	}
}
