package zynq

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// The shortest stream with the parts that matter, as Vivado writes it for an XC7Z020.
	stream = "\xff\xff\xff\xff\xaa\x99\x55\x66\x30\x01\x80\x01\x03\x72\x70\x93\x30\x00\x80\x01\x00\x00\x00\x0d\x20\x00\x00\x00"
	// The same as the kernel wants it.
	swapped = "\xff\xff\xff\xff\x66\x55\x99\xaa\x01\x80\x01\x30\x93\x70\x72\x03\x01\x80\x00\x30\x0d\x00\x00\x00\x00\x00\x00\x20"
	header  = "\x00\x09\x0f\xf0\x0f\xf0\x0f\xf0\x0f\xf0\x00\x00\x01a\x00\x05eyes\x00b\x00\x0c7z020clg484\x00e\x00\x00\x00\x1c"
)

func TestLoadStagesWhatTheKernelWants(t *testing.T) {
	for kind, content := range map[string]string{"bit": header + stream, "Vivado's bin": stream, "bootgen's bin": swapped} {
		t.Run(kind, func(t *testing.T) {
			s := fake(t, files{"design": content, fpgaManager + "/firmware": ""})
			// Opening a pipe waits for its reader, so the test sees what the kernel would.
			must(t, unix.Mkfifo(s.path(fpgaManager, "firmware"), 0o600))
			loaded := make(chan error, 1)
			go func() { loaded <- s.load(s.path("design")) }()
			for text(s.path(fpgaManager, "flags")) != "0" && len(loaded) == 0 {
				time.Sleep(time.Millisecond)
			}
			if len(loaded) > 0 {
				t.Fatal(<-loaded)
			}
			folder := text(s.path(firmwarePath))
			staged, err := os.ReadFile(filepath.Join(folder, "lightloop-staged.bin"))
			must(t, err)
			if asked := text(s.path(fpgaManager, "firmware")); asked != "lightloop-staged.bin" || string(staged) != swapped {
				t.Errorf("asked for %q, which holds % x", asked, staged)
			}
			must(t, <-loaded)
			if path := text(s.path(firmwarePath)); path != "/opt/firmware" || exists(folder) {
				t.Errorf("left the firmware path at %q, or left %s behind", path, folder)
			}
		})
	}
}

func TestLoadRefusesBeforeItWrites(t *testing.T) {
	for want, changes := range map[string]files{
		"not a bitstream": {"design": "text, of a length that four divides."},
		"make bitstream":  {"design": header[:20]},
		"cut short":       {"design": header + stream[:20]},
		"names no part":   {"design": stream[:8] + stream[16:]},
		"is 0x03722093":   {"design": stream, "sys/devices/soc0/soc_id": "0x2\n"},
		"BOOT.BIN":        {"design": stream, fpgaManager + "/firmware": ""},
	} {
		s := fake(t, changes)
		if err := s.load(s.path("design")); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if text(s.path(fpgaManager, "flags")) != "1" {
			t.Errorf("%s: the FPGA manager was written to", want)
		}
	}
}

func TestLoadLeavesAnOpenBoardAlone(t *testing.T) {
	s := fake(t, files{"design": stream})
	open(t, s)
	if err := s.load(s.path("design")); err == nil || !strings.Contains(err.Error(), "stop lightloopd") {
		t.Fatalf("got %v", err)
	}
}
