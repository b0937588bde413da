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
	const right = `(?s)held-out NMSE \S+e-0[3-9]\n.*predicted -?0\.\d+, actual`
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
		if numbers := regexp.MustCompile(`predicted (\S+), actual (\S+)`).FindSubmatch(output); err == nil && string(numbers[1]) != string(numbers[2]) {
			t.Errorf("%s: %s", c.address, numbers[0])
		}
	}
}
