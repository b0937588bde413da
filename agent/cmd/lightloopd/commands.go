package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/lightloop/lightloop/agent"
	"github.com/lightloop/lightloop/agent/api"
)

// callLimit outlasts a stalled transfer and a calibration.
const callLimit = 30 * time.Second

var errNotRunning = errors.New("no agent is listening")

func (d *daemon) pairCommand() *cobra.Command {
	var request api.Pair
	command := &cobra.Command{
		Use:   "pair",
		Short: "Print the secret code that `lightloop pair` asks for",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			var pairing api.Pairing
			if err := d.call(command.Context(), "pair", request, &pairing); err != nil {
				return err
			}
			command.PrintErrln("On the host, run `lightloop pair ADDRESS` and give it this code. Whoever has it can use the agent.")
			_, err := fmt.Fprintln(command.OutOrStdout(), pairing.Code())
			return err
		},
	}
	command.Flags().BoolVar(&request.New, "new", false, "replace the token first, which shuts out every host paired so far")
	return command
}

func (d *daemon) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check the board, and say how to mend what is wrong",
		Long:  "Check the board through the running agent, or directly if there is none.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			var checkup api.Checkup
			err := d.call(command.Context(), "doctor", api.None{}, &checkup)
			if errors.Is(err, errNotRunning) {
				checkup, err = d.examine(command.Context())
			}
			if err != nil {
				return err
			}
			for _, line := range checkup.Lines() {
				command.Printf("%-4s  %-11s  %s\n", line...)
			}
			return checkup.Verdict()
		},
	}
}

// examine opens the board with a state folder of its own, to leave none of root's files in the agent's.
func (d *daemon) examine(ctx context.Context) (checkup api.Checkup, err error) {
	options := d.options(nil)
	if options.State, err = os.MkdirTemp("", "lightloop"); err != nil {
		return checkup, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(options.State)) }()
	a, err := agent.Open(ctx, options)
	if err != nil {
		return checkup, err
	}
	checkup = a.Doctor(ctx)
	return checkup, a.Close()
}

func (d *daemon) loadCommand() *cobra.Command {
	return &cobra.Command{
		Use:              "load FILE",
		Short:            "Load a .bit or .bin into the fabric, as root and with the agent stopped",
		Args:             cobra.ExactArgs(1),
		PersistentPreRun: d.withoutSettings,
		RunE:             func(_ *cobra.Command, args []string) error { return agent.LoadBitstream(args[0]) },
	}
}

func (d *daemon) configCommand() *cobra.Command {
	return &cobra.Command{
		Use:              "config",
		Short:            "Print the default settings, with their comments",
		Args:             cobra.NoArgs,
		PersistentPreRun: d.withoutSettings,
		RunE: func(command *cobra.Command, _ []string) error {
			_, err := command.OutOrStdout().Write(defaults)
			return err
		},
	}
}

// withoutSettings is for the commands that must work though the settings file is broken.
func (d *daemon) withoutSettings(command *cobra.Command, _ []string) {
	d.log = d.logger(command.ErrOrStderr())
}

// call makes one call to the running agent, on its socket.
func (d *daemon) call(ctx context.Context, method string, argument, result any) error {
	conn, err := d.dial()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	reader := bufio.NewReader(conn)
	exchange := func(method string, argument, result any) error {
		frame, err := api.Marshal(nil, []any{api.Request, 1, method, []any{argument}})
		if err == nil {
			_, err = conn.Write(frame)
		}
		if err == nil {
			frame, err = api.ReadFrame(reader, frame, api.WireBounds)
		}
		if err != nil {
			return fmt.Errorf("the agent does not answer: %w: see its log", err)
		}
		var refusal *api.Error
		if err := api.UnmarshalTuple(frame, new(int), new(int), &refusal, result); refusal == nil {
			return err
		}
		return refusal
	}
	if err := exchange("hello", api.Hello{Protocol: api.Protocol}, new(api.Welcome)); err != nil {
		return err
	}
	return exchange(method, argument, result)
}

func (d *daemon) dial() (net.Conn, error) {
	for _, address := range d.Listen {
		path, local := strings.CutPrefix(address, "unix:")
		if !local {
			continue
		}
		conn, err := net.Dial("unix", path)
		if errors.Is(err, fs.ErrPermission) {
			return nil, fmt.Errorf("%w: run this as root, or as the agent's user", err)
		}
		if err != nil {
			return nil, fmt.Errorf("%w on %s: start lightloopd, or name its socket with --listen", errNotRunning, address)
		}
		return conn, nil
	}
	return nil, fmt.Errorf("%w on a socket: add unix:PATH to listen", errNotRunning)
}
