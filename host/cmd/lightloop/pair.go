package main

import (
	"bufio"
	"context"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/lightloop/lightloop/agent/api"
)

func init() { commands = append(commands, pairCommand) }

func pairCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "pair HOST[:PORT]",
		Short: "Trust a board, and be let in by it",
		Long: "Trust a board, and be let in by it. Run `lightloopd pair` on the board, and give the code\n" +
			"that it prints on standard input. The code is a secret, so it is never an argument.",
		Example: "  lightloop pair zedboard\n  lightloop pair 192.168.1.40:7420 < code.txt",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			address := args[0]
			if _, err := api.ParsePairing(address); err == nil {
				return usagef("the argument is the board's address; give the code on standard input")
			}
			if strings.HasPrefix(address, "unix:") {
				return usagef("a unix socket needs no pairing")
			}
			code, err := a.readCode(command.Context())
			if err != nil {
				return err
			}
			pairing, err := api.ParsePairing(code)
			if err != nil {
				return err
			}
			welcome, err := pairings().Pair(command.Context(), address, pairing)
			if err != nil {
				return err
			}
			a.note("Paired. Use it with --agent %s, or set LIGHTLOOP_AGENT.", address)
			return a.print(welcome, sheet{{"board", welcome.Board}, {"agent", welcome.Version}})
		},
	}
}

// readCode takes one line of standard input, and keeps it off the screen.
func (a *app) readCode(ctx context.Context) (string, error) {
	fd := int(os.Stdin.Fd())
	read := func() ([]byte, error) { return bufio.NewReader(io.LimitReader(os.Stdin, 4096)).ReadBytes('\n') }
	if state, err := term.GetState(fd); err == nil {
		defer func() { _ = term.Restore(fd, state) }() // an interrupt leaves the read waiting
		a.note("Paste the code from `lightloopd pair` on the board, and press Enter. It is not shown.")
		read = func() ([]byte, error) { return term.ReadPassword(fd) }
	}
	return interruptible(ctx, func() (string, error) {
		code, _ := read() // whatever cut it short, it is then no code
		return string(code), nil
	})
}
