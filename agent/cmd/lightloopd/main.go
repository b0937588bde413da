// Lightloopd is the agent as a daemon: on a Zynq, or on the twin anywhere.
//
//	defaults <- config file <- flags -> agent.Open -> listeners, pipelines, metrics, watchdog
package main

import (
	"context"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/lightloop/lightloop/agent/api"
)

func main() {
	keepFilesPrivate()
	// Go polls the network when one of its processors is idle, and otherwise only every 10 ms. Two
	// trainings may each keep every core busy, so prompt answers need more processors than that.
	if os.Getenv("GOMAXPROCS") == "" {
		runtime.GOMAXPROCS(2*runtime.NumCPU() + 2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second signal kills
	os.Exit(execute(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// execute gives the exit status: 1 for a failure, 2 for a wrong call or setting.
func execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	var d daemon
	root := d.command()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	root.PrintErrln("lightloopd:", err)
	if d.log == nil {
		return 2
	}
	return 1
}

// daemon is one run of the program.
type daemon struct {
	config
	log *slog.Logger // nil until the call and the settings have passed their checks
}

func (d *daemon) command() *cobra.Command {
	root := &cobra.Command{
		Use: "lightloopd",
		Long: "The Lightloop agent. It reads " + installedConfig + " if that exists, unless\n" +
			"--config names another file or --state sets it up by flags alone. Flags override the file.",
		Example:           "  lightloopd --twin lab --listen unix:agent.sock --state state",
		Version:           api.Release(),
		Args:              cobra.NoArgs,
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
		RunE:              func(command *cobra.Command, _ []string) error { return d.run(command.Context()) },
	}
	var given config
	flags := root.PersistentFlags()
	path := flags.String("config", "", "the settings `file`")
	flags.StringArrayVar(&given.Listen, "listen", nil, "an `address`: unix:PATH, or HOST:PORT for TLS; may be repeated")
	flags.StringVar(&given.State, "state", "", "the `folder` for the models, the key and the token")
	flags.StringVar(&given.Twin, "twin", "", "run without a board, on a `preset` (digital, lab, rough) or a bench file")
	flags.Uint64Var(&given.Seed, "seed", 1, "the seed of the twin's noise")
	flags.StringVar(&given.Metrics, "metrics", "", "serve /metrics at this `address`; :PORT is on loopback")

	root.PersistentPreRunE = func(command *cobra.Command, _ []string) (err error) {
		if _, err := os.Lstat(installedConfig); err == nil && *path == "" && !flags.Changed("state") {
			*path = installedConfig
		}
		if d.config, err = readConfig(*path); err != nil {
			return err
		}
		override(flags, "listen", &d.Listen, given.Listen)
		override(flags, "state", &d.State, given.State)
		override(flags, "twin", &d.Twin, given.Twin)
		override(flags, "seed", &d.Seed, given.Seed)
		override(flags, "metrics", &d.Metrics, given.Metrics)
		if err := d.check(); err != nil {
			return err
		}
		d.log = d.logger(command.ErrOrStderr())
		return nil
	}
	root.AddCommand(d.pairCommand(), d.doctorCommand(), d.loadCommand(), d.configCommand())
	return root
}

func override[T any](flags *pflag.FlagSet, name string, setting *T, given T) {
	if flags.Changed(name) {
		*setting = given
	}
}
