// Command arm writes the kernels' ARM assembly from a template. Go's assembler lacks most vector
// instructions, so each one in lower case is encoded by llvm-mc and written as a WORD.
//
//	arm TEMPLATE OUTPUT LLVM-MC-FLAGS...
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"text/template"
)

var (
	instruction = regexp.MustCompile(`(?m)^\t[a-z].*$`)
	encoding    = regexp.MustCompile(`encoding: \[0x(..),0x(..),0x(..),0x(..)\]`)
	action      = regexp.MustCompile(`(?m)^\t*({{(?:define|range|end|if|else|template|/\*).*}})\n`)
)

// helpers do the arithmetic on register numbers: (at 4 $i 2) is 4 + 2i.
var helpers = template.FuncMap{
	"at": func(first int, termsAndSteps ...int) int {
		for i := 0; i < len(termsAndSteps); i += 2 {
			first += termsAndSteps[i] * termsAndSteps[i+1]
		}
		return first
	},
}

func main() {
	if err := generate(os.Args[1], os.Args[2], os.Args[3:]); err != nil {
		log.Fatal(err)
	}
}

func generate(from, to string, flags []string) error {
	source, err := expand(from)
	if err != nil {
		return err
	}
	words, err := encode(instruction.FindAllString(source, -1), flags)
	if err != nil {
		return err
	}
	source = instruction.ReplaceAllStringFunc(source, func(line string) string {
		b := words[0]
		words = words[1:]
		return fmt.Sprintf("\tWORD $0x%s%s%s%s // %s", b[4], b[3], b[2], b[1], line[1:])
	})
	header := fmt.Sprintf("// Code generated from %s. DO NOT EDIT.\n\n", filepath.Base(from))
	return os.WriteFile(to, []byte(header+source), 0o644)
}

// expand runs the template, in which a line that holds only an action leaves no trace.
func expand(path string) (string, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	t, err := template.New(path).Funcs(helpers).Parse(action.ReplaceAllString(string(text), "$1"))
	if err != nil {
		return "", err
	}
	var source strings.Builder
	err = t.Execute(&source, nil)
	return source.String(), err
}

func encode(instructions, flags []string) ([][]string, error) {
	assembler := exec.Command("llvm-mc", append(flags, "-show-encoding")...)
	assembler.Stdin, assembler.Stderr = strings.NewReader(strings.Join(instructions, "\n")+"\n"), os.Stderr
	listing, err := assembler.Output()
	if err != nil {
		return nil, fmt.Errorf("running llvm-mc, from LLVM: %w", err)
	}
	words := encoding.FindAllStringSubmatch(string(listing), -1)
	if len(words) != len(instructions) {
		return nil, fmt.Errorf("llvm-mc encoded %d of %d instructions", len(words), len(instructions))
	}
	return words, nil
}
