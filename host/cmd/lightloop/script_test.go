package main

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"lightloop": main}) }

func TestScripts(t *testing.T) { runStories(t, "testdata/script", nil) }

// runStories runs the program as users do. Each file in dir is one story, in a folder with these files.
func runStories(t *testing.T, dir string, files map[string][]byte) {
	testscript.Run(t, testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			env.Setenv("LIGHTLOOP_HOME", env.WorkDir+"/home")
			for name, file := range files {
				path := filepath.Join(env.WorkDir, name)
				if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, file, 0o644)); err != nil {
					return err
				}
			}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "between": between, "lines": lines, "samecolumns": sameColumns, "retitle": retitle, "plant": plant, "nearwave": nearWave},
	})
}

// exits CODE PROGRAM ARGS... is exec for a program that must fail with that code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	if err := ts.Exec(args[1], args[2:]...); err == nil || err.Error() != "exit status "+args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

// between PATH LOW HIGH checks a number in the JSON on standard output, such as scores.0.nmse.
func between(ts *testscript.TestScript, _ bool, args []string) {
	var value any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &value))
	for key := range strings.SplitSeq(args[0], ".") {
		if index, err := strconv.Atoi(key); err == nil {
			value = value.([]any)[index]
		} else {
			value = value.(map[string]any)[key]
		}
	}
	low, err := strconv.ParseFloat(args[1], 64)
	ts.Check(err)
	high, err := strconv.ParseFloat(args[2], 64)
	ts.Check(err)
	if number, ok := value.(float64); !ok || number < low || number > high {
		ts.Fatalf("%s is %v, want %g to %g", args[0], value, low, high)
	}
}

// lines FILE COUNT checks the length of a file, or of stdout.
func lines(ts *testscript.TestScript, _ bool, args []string) {
	if got := strconv.Itoa(strings.Count(ts.ReadFile(args[0]), "\n")); got != args[1] {
		ts.Fatalf("%s has %s lines, want %s", args[0], got, args[1])
	}
}
