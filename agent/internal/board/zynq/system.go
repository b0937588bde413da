package zynq

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/lightloop/lightloop/agent/internal/regs"
)

const (
	// name is that of the UIO device, and of the u-dma-buf if there is one.
	name = "lightloop"

	deviceTree  = "sys/firmware/devicetree/base"
	fpgaManager = "sys/class/fpga_manager/fpga0"

	includeNodes = "include the layer's lightloop.dtsi in the device tree"
	addFragment  = "build the kernel with the layer's lightloop.cfg"
)

// system is the folder that holds sys, proc and dev.
type system string

func (s system) path(parts ...string) string {
	return filepath.Join(string(s), filepath.Join(parts...))
}

// folders lists those that match pattern and whose file of the given name holds value. Linux
// numbers devices in the order that it meets them, so they are found by what they say they are.
func (s system) folders(pattern, file, value string) []string {
	all, _ := filepath.Glob(s.path(pattern)) // fails only on a malformed pattern
	return slices.DeleteFunc(all, func(folder string) bool {
		return !slices.Contains(strings.Split(text(folder, file), "\x00"), value)
	})
}

// text is a sysfs attribute or a device tree's string, and empty if there is none.
func text(path ...string) string {
	data, _ := os.ReadFile(filepath.Join(path...))
	return strings.TrimRight(string(data), "\n\x00")
}

// number is a sysfs attribute in decimal, or in hexadecimal after 0x.
func number(path ...string) (uint32, error) {
	value, err := strconv.ParseUint(text(path...), 0, 32)
	if err != nil {
		return 0, fmt.Errorf("reading %s: %w", filepath.Join(path...), err)
	}
	return uint32(value), nil
}

// cells is a device tree's list of numbers, and empty if there is none.
func cells(path ...string) []uint32 {
	data, _ := os.ReadFile(filepath.Join(path...))
	values := make([]uint32, len(data)/4)
	for i := range values {
		values[i] = binary.BigEndian.Uint32(data[4*i:])
	}
	return values
}

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return err == nil
}

// ErrNotZynq is the one failure that no change to the machine could mend.
var ErrNotZynq = errors.New("this machine is not a Zynq-7000: to run without a board, choose a twin, such as --twin digital")

func (s system) isZynq() bool { return len(s.folders(deviceTree, "compatible", "xlnx,zynq-7000")) > 0 }

// checkNode makes sure that the device tree puts the fabric where the bitstream has it.
func (s system) checkNode() (string, error) {
	nodes := slices.Concat(s.folders(deviceTree+"/*", "linux,uio-name", name), s.folders(deviceTree+"/*/*", "linux,uio-name", name))
	if len(nodes) == 0 {
		return "", fmt.Errorf("no node has the linux,uio-name %q: %s", name, includeNodes)
	}
	reg, interrupt := cells(nodes[0], "reg"), cells(nodes[0], "interrupts")
	if len(reg) < 4 || reg[0] != regs.CoreBase || reg[2] != regs.DMABase {
		return "", fmt.Errorf("reg is %#x, but the core is at %#x and the DMA at %#x: %s", reg, regs.CoreBase, regs.DMABase, includeNodes)
	}
	const levelHigh = 4
	if len(interrupt) != 3 || interrupt[2] != levelHigh {
		return "", fmt.Errorf("interrupts is %d, not one level-high line: %s", interrupt, includeNodes)
	}
	return fmt.Sprintf("%s, with interrupt %d", filepath.Base(nodes[0]), interrupt[1]), nil
}

// reserved reports whether Linux leaves this range of memory alone.
func (s system) reserved(address, size uint32) bool {
	nodes, _ := filepath.Glob(s.path(deviceTree, "reserved-memory/*"))
	return slices.ContainsFunc(nodes, func(node string) bool {
		reg := cells(node, "reg")
		return exists(node, "no-map") && len(reg) == 2 && reg[0] <= address &&
			uint64(address)+uint64(size) <= uint64(reg[0])+uint64(reg[1])
	})
}

func (s system) checkLoaded() (string, error) {
	switch state := text(s.path(fpgaManager, "state")); state {
	case "operating":
		return "loaded", nil
	case "":
		return "", errors.New("there is no FPGA manager to say whether the fabric is loaded: " + addFragment)
	default:
		return "", fmt.Errorf("no bitstream is loaded (the state is %q): run lightloopd load lightloop.bit, or put it in BOOT.BIN", state)
	}
}

// checkClocked makes sure that Linux has not stopped FCLK0, which no driver claims.
func (s system) checkClocked() (string, error) {
	for _, node := range s.folders(deviceTree+"/*/*/*", "compatible", "xlnx,ps7-clkc") {
		if enable := cells(node, "fclk-enable"); len(enable) == 1 && enable[0]&1 != 0 {
			return "FCLK0 is kept on by fclk-enable", nil
		}
	}
	if slices.Contains(strings.Fields(text(s.path("proc/cmdline"))), "clk_ignore_unused") {
		return "FCLK0 is kept on by clk_ignore_unused", nil
	}
	return "", errors.New("FCLK0 is stopped, as bit 0 of fclk-enable is clear: " + includeNodes)
}
