package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/client"
)

func init() { commands = append(commands, doctorCommand) }

func doctorCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "doctor",
		Short:   "Check a board, from its device tree to its light, and say how to mend what is wrong",
		Example: "  lightloop doctor --agent zedboard",
		Args:    cobra.NoArgs,
		RunE: a.withAgent(func(ctx context.Context, c *client.Client, _ []string) error {
			var checkup api.Checkup
			if err := c.Call(ctx, "doctor", api.None{}, &checkup); err != nil {
				return err
			}
			return cmp.Or(a.print(checkup, checkup.Lines()), checkup.Verdict())
		}),
	}
}
