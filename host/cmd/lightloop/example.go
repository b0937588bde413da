package main

import (
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/spf13/cobra"
)

func init() { commands = append(commands, exampleCommand) }

func exampleCommand(a *app) *cobra.Command {
	var rows, columns int
	command := &cobra.Command{
		Use:     "example",
		Short:   "Write a small chaotic series to try the other commands on",
		Long:    "Write the field in a simulated optical ring cavity (the Ikeda map), with a little noise, as CSV.",
		Example: "  lightloop example > ring.csv",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if rows < 1 || columns < 1 || columns > 1000 {
				return usagef("--rows must be 1 or more, and --columns 1 to 1000")
			}
			return a.example(rows, columns)
		},
	}
	command.Flags().IntVar(&rows, "rows", 3000, "rows to write")
	command.Flags().IntVar(&columns, "columns", 1, "independent cavities, one a column")
	return command
}

func (a *app) example(rows, columns int) error {
	random := rand.New(rand.NewPCG(a.seed, 0))
	header, fields := make([]string, columns), make([]complex128, columns)
	for c := range header {
		header[c], fields[c] = fmt.Sprintf("field%d", c+1), complex(random.Float64()/2, 0)
	}
	header[0] = "field"
	out := a.records(header...)
	for range rows {
		for c, z := range fields {
			sin, cos := math.Sincos(0.4 - 6/(1+real(z)*real(z)+imag(z)*imag(z)))
			fields[c] = 1 + 0.8*z*complex(cos, sin)
			out.Float(math.Round(1e4*(real(fields[c])+0.001*random.NormFloat64())) / 1e4)
		}
		if err := out.EndRow(); err != nil {
			return err
		}
	}
	return out.Flush()
}
