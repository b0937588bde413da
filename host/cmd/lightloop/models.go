package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/client"
	"github.com/lightloop/lightloop/host/internal/output"
)

func init() { commands = append(commands, modelsCommand) }

func modelsCommand(a *app) *cobra.Command {
	list := &cobra.Command{
		Use: "list", Short: "List the stored models", Example: "  lightloop models list",
		Args: cobra.NoArgs, RunE: a.withAgent(a.listModels),
	}
	models := &cobra.Command{
		Use: "models", Short: "List, show, export, import, restore and remove stored models", Example: list.Example,
		Args: cobra.NoArgs, RunE: list.RunE,
	}
	models.AddCommand(list, exportCommand(a), importCommand(a), restoreCommand(a), &cobra.Command{
		Use: "show MODEL", Short: "Describe a model", Example: "  lightloop models show laser",
		Args: cobra.ExactArgs(1), RunE: a.withAgent(a.showModel),
	}, &cobra.Command{
		Use: "rm MODEL...", Short: "Remove models", Example: "  lightloop models rm laser",
		Args: cobra.MinimumNArgs(1), RunE: a.withAgent(a.removeModels),
	})
	return models
}

func (a *app) listModels(ctx context.Context, c *client.Client, _ []string) error {
	names, err := c.Models(ctx)
	if err != nil {
		return err
	}
	listed := []any{}
	s := sheet{{"name", "nodes", "rows", "fitted on", "predicts"}}
	for _, name := range names {
		info, err := c.Model(ctx, name)
		if _, refused := errors.AsType[*api.Error](err); refused {
			listed, s = append(listed, map[string]string{"name": name, "error": err.Error()}), append(s, []any{name, "", "", "", err})
			continue
		}
		if err != nil {
			return err
		}
		listed, s = append(listed, info), append(s, []any{name, info.Nodes, info.Rows, info.Board, purpose(info)})
	}
	return a.print(listed, s)
}

func purpose(info api.ModelInfo) string {
	if len(info.Classes) > 0 {
		return fmt.Sprintf("one of %d classes", len(info.Classes))
	}
	if label, classes := api.RowClasses(info.Targets); classes != nil {
		return fmt.Sprintf("%s (%s) at horizon %d", label, strings.Join(classes, ", "), info.Horizon)
	}
	return fmt.Sprintf("%s at horizon %d", strings.Join(info.Targets, ", "), info.Horizon)
}

func (a *app) showModel(ctx context.Context, c *client.Client, args []string) error {
	info, err := c.Model(ctx, args[0])
	if err != nil {
		return err
	}
	reads := []any{"inputs", strings.Join(info.Inputs, ", ")}
	if len(info.Classes) > 0 {
		reads = []any{"classes", strings.Join(info.Classes, ", ")}
	}
	s := sheet{{"name", info.Name}, {"predicts", purpose(info)}, reads, {"design", info.Summary}, {"fitted on", info.Board}, {"rows", info.Rows}}
	if info.Learned > 0 {
		s = append(s, []any{"learned online", info.Learned})
	}
	return a.print(info, s, scoreSheet(info.Scores))
}

func (a *app) removeModels(ctx context.Context, c *client.Client, names []string) error {
	for _, name := range names {
		if err := c.Remove(ctx, name); err != nil {
			return err
		}
		a.note("removed %s", name)
	}
	return a.print(map[string][]string{"removed": names})
}

func exportCommand(a *app) *cobra.Command {
	var design, force bool
	command := &cobra.Command{
		Use: "export MODEL FILE", Short: "Write a model to one self-contained file",
		Example: "  lightloop models export laser laser.llm\n  lightloop models export laser laser.toml --design",
		Args:    cobra.ExactArgs(2),
		RunE: a.withAgent(func(ctx context.Context, c *client.Client, args []string) error {
			data, err := c.Export(ctx, api.Export{Name: args[0], Design: design})
			if err != nil {
				return err
			}
			if _, err := os.Lstat(args[1]); err == nil && !force {
				return fmt.Errorf("%s already exists: name another file, or replace it with --force", args[1])
			}
			if err := output.WriteFile(args[1], data); err != nil {
				return err
			}
			return a.print(map[string]any{"file": args[1], "bytes": len(data)})
		}),
	}
	command.Flags().BoolVar(&design, "design", false, "write only its design, in TOML, for --design")
	command.Flags().BoolVar(&force, "force", false, "replace the file")
	return command
}

func importCommand(a *app) *cobra.Command {
	var request api.Import
	command := &cobra.Command{
		Use: "import FILE --name MODEL", Short: "Store a model from an exported file",
		Example: "  lightloop models import laser.llm --name laser --agent zedboard",
		Args:    cobra.ExactArgs(1),
		RunE: a.withAgent(func(ctx context.Context, c *client.Client, args []string) error {
			file, err := os.Open(args[0])
			if err != nil {
				return err
			}
			defer func() { _ = file.Close() }()
			result, err := c.Import(ctx, request, file)
			if err != nil {
				return err
			}
			a.note("%s", strings.Join(append(result.Notes, "stored "+request.Name), "\n"))
			return a.print(result)
		}),
	}
	command.Flags().StringVar(&request.Name, "name", "", "the `name` to store it under")
	command.Flags().BoolVar(&request.Force, "force", false, "replace a model of that name")
	_ = command.MarkFlagRequired("name")
	return command
}

func restoreCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "restore MODEL", Short: "Put back the version of a model from before it learned online",
		Example: "  lightloop models restore pump",
		Args:    cobra.ExactArgs(1),
		RunE: a.withAgent(func(ctx context.Context, c *client.Client, args []string) error {
			var info api.ModelInfo
			if err := c.Call(ctx, "models.restore", api.ModelName{Name: args[0]}, &info); err != nil {
				return err
			}
			a.note("restored %s", args[0])
			return a.print(info)
		}),
	}
}
