package main

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
)

// Every command has an example, and each line of one names a real command and real flags.
func TestEveryCommandHasAWorkingExample(t *testing.T) {
	var visit func(*cobra.Command)
	visit = func(command *cobra.Command) {
		if !command.Hidden && !strings.Contains(command.Example, command.CommandPath()) {
			t.Errorf("%s has no example", command.CommandPath())
		}
		for line := range strings.Lines(command.Example) {
			for _, call := range strings.Split(line, "lightloop ")[1:] {
				words := strings.Fields(call[:strings.IndexAny(call+"|", "|<>#")])
				found, flags, err := new(app).root().Find(words)
				if err == nil {
					err = found.ParseFlags(flags)
				}
				if err != nil {
					t.Errorf("%s: %v", strings.TrimSpace(line), err)
				}
			}
		}
		for _, child := range command.Commands() {
			visit(child)
		}
	}
	visit(new(app).root())
}
