package zynq

import (
	"encoding/binary"
	"errors"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/board"
)

func open(t *testing.T, s system) board.Board {
	t.Helper()
	b, err := s.open(Config{}, &api.Checkup{})
	must(t, err)
	t.Cleanup(func() { must(t, b.Close()) })
	return b
}

func TestEachMapReachesItsPage(t *testing.T) {
	s := fake(t, nil)
	b := open(t, s)
	b.Core().Write(8, 0x11)
	b.DMA().Write(8, 0x22)
	b.Memory().Words()[2] = 0x33
	device, err := os.ReadFile(s.path("dev/uio3"))
	must(t, err)
	for page, want := range []uint32{0x11, 0x22, 0x33} {
		if got := binary.NativeEndian.Uint32(device[page*os.Getpagesize()+8:]); got != want {
			t.Errorf("map %d holds %#x, want %#x", page, got, want)
		}
	}
	if b.Core().Read(8) != 0x11 || b.Memory().Bus() != 0x0f000000 || b.Bias() != nil {
		t.Errorf("read %#x, bus %#x, bias %v", b.Core().Read(8), b.Memory().Bus(), b.Bias())
	}
}

// Any access to the mapping of an empty file is a fatal signal, as it may be on an empty fabric.
func TestOpenTouchesNoRegister(t *testing.T) {
	s := fake(t, nil)
	must(t, os.Truncate(s.path("dev/uio3"), 0))
	open(t, s)
}

func TestOpenIsExclusive(t *testing.T) {
	s := fake(t, nil)
	first := open(t, s)
	if _, err := s.open(Config{}, &api.Checkup{}); err == nil || !strings.Contains(err.Error(), "stop lightloopd") {
		t.Fatalf("a second open gave %v", err)
	}
	must(t, first.Close())
	open(t, s)
}

func withUdmabuf(changes files) files {
	all := files{
		udmabuf + "/phys_addr":       "0x1e100000\n",
		udmabuf + "/size":            "524288\n",
		udmabuf + "/sync_for_cpu":    "0",
		udmabuf + "/sync_for_device": "0",
		"dev/lightloop":              "\x00",
	}
	maps.Copy(all, changes)
	return all
}

func TestEachFaultNamesItsCure(t *testing.T) {
	for _, c := range []struct {
		check, cure string
		changes     files
	}{
		{"device tree", "lightloop.dtsi", files{node: ""}},
		{"device tree", "the core is at", files{node + "/reg": packed(0x43c10000, 1<<16, 0x40400000, 1<<16)}},
		{"device tree", "level-high", files{node + "/interrupts": packed(0, 29, 1)}},
		{"UIO", "of_id=generic-uio", files{uioFolder: ""}},
		{"UIO", "lightloop.dtsi", files{uioFolder + "/maps/map1": ""}},
		{"buffer", "lightloop.dtsi", files{uioFolder + "/maps/map2": ""}},
		{"buffer", "overwrite Linux", files{reserve + "/no-map": ""}},
		{"buffer", "overwrite Linux", files{reserve + "/reg": packed(0x0f000000, 1<<19)}},
		{"buffer", "raise its size", files{uioFolder + "/maps/map2/size": "0x1000\n"}},
		{"buffer", "raise its size", withUdmabuf(files{udmabuf + "/size": "4096\n"})},
		{"buffer", "dma-coherent", withUdmabuf(files{udmabuf + "/dma_coherent": "1\n"})},
		{"FPGA", "lightloop.cfg", files{fpgaManager: ""}},
		{"FPGA", "lightloopd load", files{fpgaManager + "/state": "unknown\n"}},
		{"clock", "fclk-enable", files{clocks + "/fclk-enable": packed(0b1110)}},
		{"SPI", "lightloop-bias", nil},
	} {
		t.Run(c.check+" "+c.cure, func(t *testing.T) {
			s, checkup := fake(t, c.changes), &api.Checkup{}
			_, err := s.open(Config{Optics: true}, checkup)
			last := checkup.Checks[len(checkup.Checks)-1]
			if api.CodeOf(err) != api.Hardware || last.OK || last.Name != c.check || !strings.Contains(last.Detail, c.cure) {
				t.Fatalf("error %v after %v", err, checkup.Checks)
			}
			file, err := os.Open(s.path("dev/uio3"))
			must(t, err)
			must(t, lock(file)) // the failed open has let go
			must(t, file.Close())
		})
	}
}

func TestOtherMachinesAreToldApart(t *testing.T) {
	s := fake(t, files{deviceTree + "/compatible": "raspberrypi,4-model-b\x00"})
	if _, err := s.open(Config{}, &api.Checkup{}); !errors.Is(err, ErrNotZynq) {
		t.Fatalf("got %v", err)
	}
}

func TestClockMayBeKeptOnAtBoot(t *testing.T) {
	open(t, fake(t, files{clocks + "/fclk-enable": packed(0), "proc/cmdline": "ro clk_ignore_unused\n"}))
}

func TestBiasIsFoundByName(t *testing.T) {
	bus, chip, err := fake(t, files{
		"sys/class/spidev/spidev0.0/device/of_node/name": "display\x00",
		"sys/class/spidev/spidev2.1/device/of_node/name": "lightloop-bias\x00",
	}).findBias()
	if bus != 2 || chip != 1 || err != nil {
		t.Fatalf("found spidev%d.%d, %v", bus, chip, err)
	}
}

func TestUdmabufSyncsWholeLines(t *testing.T) {
	s := fake(t, withUdmabuf(nil))
	memory := open(t, s).Memory()
	if memory.Bus() != 0x1e100000 {
		t.Errorf("the bus address is %#x", memory.Bus())
	}
	for _, c := range []struct {
		sync       func(first, count int) error
		file, want string
	}{ // 5 words from word 16 are 0x20 bytes from byte 0x40
		{memory.Send, "sync_for_device", "0x0000004000000025"},
		{memory.Expect, "sync_for_device", "0x0000004000000029"},
		{memory.Receive, "sync_for_cpu", "0x0000004000000029"},
	} {
		must(t, c.sync(16, 5))
		if got := text(s.path(udmabuf, c.file)); got != c.want {
			t.Errorf("%s got %s, want %s", c.file, got, c.want)
		}
	}
}
