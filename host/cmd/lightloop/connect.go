package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/adrg/xdg"
	"github.com/spf13/cobra"

	"github.com/lightloop/lightloop/agent"
	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/client"
)

// connect reaches the agent, or starts one on the twin, and says which board computes. The
// connection lasts until the program ends.
func (a *app) connect(ctx context.Context) (*client.Client, error) {
	return a.connectOr(ctx, "digital")
}

// connectOr is connect with another default for --twin.
func (a *app) connectOr(ctx context.Context, twin string) (c *client.Client, err error) {
	if address := a.address(); address != "" {
		c, err = pairings().Dial(ctx, address)
	} else {
		c, err = a.startAgent(ctx, agent.Options{Twin: cmp.Or(a.twin, twin), Seed: a.seed, State: home()})
	}
	if err != nil {
		return nil, err
	}
	a.cleanups = append(a.cleanups, func() { _ = c.Close() })
	a.note("board: %s", c.Board)
	return c, nil
}

// address is empty when the agent is to run in this process.
func (a *app) address() string {
	if a.twin != "" {
		return ""
	}
	return cmp.Or(a.agent, os.Getenv("LIGHTLOOP_AGENT"))
}

// home holds the in-process agent's models, and the pairings.
func home() string {
	return cmp.Or(os.Getenv("LIGHTLOOP_HOME"), filepath.Join(xdg.DataHome, "lightloop"))
}

func pairings() client.Pairings { return client.Pairings(filepath.Join(home(), "pairings")) }

// startAgent runs an agent in this process until the program ends.
func (a *app) startAgent(ctx context.Context, options agent.Options) (*client.Client, error) {
	local, err := agent.Open(ctx, options)
	if err != nil {
		return nil, fmt.Errorf("starting the twin: %w", err)
	}
	a.cleanups = append(a.cleanups, func() {
		if err := local.Close(); err != nil {
			a.note("closing the twin: %v", err)
		}
	})
	return client.New(ctx, local.Connect(), "")
}

// connectTo connects, and describes a stored model.
func (a *app) connectTo(ctx context.Context, model string) (*client.Client, api.ModelInfo, error) {
	c, err := a.connect(ctx)
	if err != nil {
		return nil, api.ModelInfo{}, err
	}
	info, err := c.Model(ctx, model)
	return c, info, err
}

// withAgent makes a command of a function that needs only a connection.
func (a *app) withAgent(work func(context.Context, *client.Client, []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		c, err := a.connect(command.Context())
		if err != nil {
			return err
		}
		return work(command.Context(), c, args)
	}
}
