// Command gen turns fpga/registers.toml into Go, Verilog, Tcl and a docs page.
// Its one argument is the repository's root.
package main

import (
	"bytes"
	"embed"
	"fmt"
	"go/format"
	"log"
	"os"
	"path/filepath"
	"strings"
	"text/template"
)

//go:embed *.tmpl
var templates embed.FS

// outputs lists what is generated. Each comes from the template of the same base name.
var outputs = []string{
	"agent/internal/regs/regs.go",
	"bitstream/addresses.tcl",
	"docs/registers.md",
	"fpga/rtl/constants.vh",
	"fpga/rtl/registers.v",
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: gen REPOSITORY")
	}
	root := os.Args[1]
	files, err := generate(root)
	if err != nil {
		log.Fatal(err)
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(root, name), text, 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

// generate returns the text of each output, by path.
func generate(root string) (map[string][]byte, error) {
	source, err := os.ReadFile(filepath.Join(root, "fpga/registers.toml"))
	if err != nil {
		return nil, err
	}
	m, err := parse(source)
	if err != nil {
		return nil, fmt.Errorf("fpga/registers.toml: %w", err)
	}
	files := map[string][]byte{}
	for _, name := range outputs {
		if files[name], err = render(name, m); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return files, nil
}

func render(name string, m registerMap) ([]byte, error) {
	file := filepath.Base(name) + ".tmpl"
	functions := template.FuncMap{"camel": camel, "net": net}
	t, err := template.New(file).Funcs(functions).ParseFS(templates, file)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	if err := t.Execute(&text, m); err != nil {
		return nil, err
	}
	if filepath.Ext(name) == ".go" {
		return format.Source(text.Bytes())
	}
	return text.Bytes(), nil
}

// camel turns DAC_CLIPS into DACClips.
func camel(name string) string {
	words := strings.Split(name, "_")
	for i, word := range words {
		switch word {
		case "ID", "DAC", "DMA", "FIR":
		default:
			words[i] = word[:1] + strings.ToLower(word[1:])
		}
	}
	return strings.Join(words, "")
}

// net turns CAPABILITIES.CONVERTERS into capabilities_converters.
func net(name string) string { return strings.ToLower(strings.ReplaceAll(name, ".", "_")) }
