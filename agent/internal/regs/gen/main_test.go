package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

func TestGeneratedFilesAreCurrent(t *testing.T) {
	const root = "../../../.."
	files, err := generate(root)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		if got, err := os.ReadFile(filepath.Join(root, name)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s is out of date (%v): run make generate", name, err)
		}
	}
}

func TestBadMapsAreRefused(t *testing.T) {
	for name, source := range map[string]string{
		"unaligned":          "register = [{name = 'A', offset = 2}]",
		"shared offset":      "register = [{name = 'A', offset = 4}, {name = 'B', offset = 4}]",
		"reset out of range": "register = [{name = 'A', min = 1, max = 2, reset = 0}]",
		"misspelt key":       "register = [{name = 'A', idel = true}]",
	} {
		if _, err := parse([]byte(source)); err == nil {
			t.Errorf("%s: accepted", name)
		}
	}
}
