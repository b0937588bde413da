//go:build unix && python

package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// TestPythonClient runs the client exactly as docs/protocol.md prints it.
func TestPythonClient(t *testing.T) {
	page, err := os.ReadFile("../../../docs/protocol.md")
	must(t, err)
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("client.py", regexp.MustCompile("(?s)```python\n(.*?)```").FindSubmatch(page)[1], 0o600))
	r := start(t, "--twin digital --listen 127.0.0.1:0"+local)
	address := r.logged(`network=tcp address=(\S+)`)
	_, code, _ := once(t, "pair"+local)
	parts := strings.Split(code, "-")
	const right = `held-out NMSE \S+e-(0[4-9]|1\d)\npredicted 0\.540, actual 0\.540`
	for _, c := range []struct{ address, code, want string }{
		{"unix:agent.sock", "", right},
		{address, parts[0] + "-" + strings.Repeat("0", 64) + "-" + parts[2], "another key"},
		{address, parts[0] + "-" + parts[1] + "-WRONG", "denied: the token is wrong"},
		{address, code, right},
	} {
		python := exec.Command(os.Getenv("PYTHON"), "client.py", c.address)
		python.Stdin = strings.NewReader(c.code)
		output, err := python.CombinedOutput()
		if (err == nil) != (c.want == right) || !regexp.MustCompile(c.want).Match(output) {
			t.Fatalf("%s: %v, want %s in\n%s", c.address, err, c.want, output)
		}
	}
}
