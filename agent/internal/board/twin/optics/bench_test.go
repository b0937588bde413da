package optics

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestBadBenchFilesAreRefusedWithTheCause(t *testing.T) {
	good, err := presets.ReadFile("rough.toml")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ old, new, want string }{
		{"version = 1", "version = 2", "version = 1"},
		{"version = 1", "", "version = 1"},
		{"leak =", "leek =", "leek"},
		{"noise = 64.0", `noise = "loud"`, "line 12"},
		{"noise = 64.0", "noise = nan", "detector.noise"},
		{"latency = 4", "latency = 0", "from 1 to 16"},
		{"leak = 0.37", "leak = 0.37\nresponse = [1.0]", "not both"},
		{"vpi = 17530.88", "", "bias.vpi"},
		{"settling = 20e-6", "rails = [9, 1]", "bias.rails"},
		{"power_period = 60.0", "", "drift.power_period"},
		{"[drift]", "[[fault]]\nkind = \"flood\"\n[drift]", "laser_off"},
		{"[drift]", "[[fault]]\nkind = \"laser_off\"\nat = -1.0\n[drift]", "fault.at"},
	} {
		file := filepath.Join(t.TempDir(), "bench.toml")
		if err := os.WriteFile(file, []byte(strings.Replace(string(good), c.old, c.new, 1)), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(file); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %q: got %v, want a mention of %q", c.new, err, c.want)
		}
	}
	if _, err := Load("smooth"); err == nil || !strings.Contains(err.Error(), "lab, rough") {
		t.Errorf("an unknown preset gives %v", err)
	}
}
