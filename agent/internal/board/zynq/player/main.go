//go:build qemu && linux

// Player is the fabric of the emulated board: the twin, behind QEMU's shared RAM.
//
//	player RAM-FILE QTEST-SOCKET
//
// Register accesses come through the mailboxes, samples through the buffer that the device tree
// reserves, and the interrupt goes into the guest's GIC over qtest. Each line of standard input is
// a twin.Fault in JSON for the next transfer, and is answered with the number of register accesses
// so far. The end of the input ends the player.
package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net"
	"os"
	"strings"
	"syscall"
	"unsafe"

	"github.com/lightloop/lightloop/agent/internal/board"
	"github.com/lightloop/lightloop/agent/internal/board/twin"
	"github.com/lightloop/lightloop/agent/internal/board/twin/optics"
	"github.com/lightloop/lightloop/agent/internal/board/zynq/mailbox"
	"github.com/lightloop/lightloop/agent/internal/regs"
	"github.com/lightloop/lightloop/agent/internal/regs/axidma"
)

// These must match lightloop.dtsi, as a bitstream must.
const (
	bufferBase = 0x0f000000
	interrupt  = 29
)

// cpuCluster is the Cortex-A9 MPCore, with its GIC, in QEMU's xilinx-zynq-a9.
const cpuCluster = "/machine/unattached/device[3]"

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: player RAM-FILE QTEST-SOCKET")
	}
	ram, err := os.OpenFile(os.Args[1], os.O_RDWR, 0)
	check(err)
	qtest, err := net.Dial("unix", os.Args[2])
	check(err)
	bench, err := optics.Load("lab") // its bias DAC is out of reach: QEMU has a flash on that bus
	check(err)
	fabric := twin.Bench("", optics.New(bench, 1))
	dma := &dma{
		twin:   fabric,
		buffer: mapWords(ram, bufferBase, board.MemoryWords),
		qtest:  qtest, replies: bufio.NewReader(qtest),
	}
	coreBox := mailbox.Box(mapWords(ram, regs.CoreBase, regs.Window/4))
	dmaBox := mailbox.Box(mapWords(ram, regs.DMABase, regs.Window/4))

	faults := make(chan twin.Fault)
	go readFaults(faults)
	for accesses := 0; ; {
		select {
		case fault := <-faults:
			fabric.Inject(fault)
			fmt.Println(accesses)
		default:
		}
		if coreBox.Serve(fabric.Core()) || dmaBox.Serve(dma) {
			accesses++
			dma.transfer()
		} else {
			mailbox.Pause()
		}
	}
}

func readFaults(faults chan<- twin.Fault) {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var fault twin.Fault
		check(json.Unmarshal(lines.Bytes(), &fault))
		faults <- fault
	}
	os.Exit(0)
}

func mapWords(ram *os.File, address int64, words int) []uint32 {
	data, err := syscall.Mmap(int(ram.Fd()), address, 4*words, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
	check(err)
	return unsafe.Slice((*uint32)(unsafe.Pointer(&data[0])), words)
}

// dma is the twin's DMA, with the guest's buffer and interrupt in place of its own.
type dma struct {
	twin    *twin.Board
	buffer  []uint32
	qtest   net.Conn
	replies *bufio.Reader

	started, high bool
}

func (d *dma) Read(offset uint32) uint32 { return d.twin.DMA().Read(offset) }

func (d *dma) Write(offset, value uint32) {
	if offset%axidma.S2MM == axidma.Address {
		value += d.twin.Memory().Bus() - bufferBase
	}
	d.twin.DMA().Write(offset, value)
	d.started = offset == axidma.MM2S+axidma.Length
	if d.high {
		d.setLine(d.step())
	}
}

// transfer runs once the guest's write has returned, so that the guest has to wait for it.
func (d *dma) transfer() {
	if !d.started {
		return
	}
	d.started = false
	memory := d.twin.Memory()
	first, count := d.span(axidma.MM2S)
	copy(memory.Words()[first:], d.buffer[first:][:count])
	check(memory.Send(first, count))
	high := d.step()
	first, count = d.span(axidma.S2MM)
	check(memory.Receive(first, count))
	copy(d.buffer[first:], memory.Words()[first:][:count])
	d.setLine(high)
}

// span gives the words that a channel is set to move.
func (d *dma) span(channel uint32) (first, count int) {
	return int(d.Read(channel+axidma.Address)-d.twin.Memory().Bus()) / 4, int(d.Read(channel+axidma.Length)) / 4
}

// step lets the twin run, and gives the level of its interrupt line.
func (d *dma) step() bool { return d.twin.Wait(context.Background(), 0) == nil }

func (d *dma) setLine(high bool) {
	if high == d.high {
		return
	}
	d.high = high
	level := 0
	if high {
		level = 1
	}
	_, err := fmt.Fprintln(d.qtest, "set_irq_in", cpuCluster, "unnamed-gpio-in", interrupt, level)
	check(err)
	reply, err := d.replies.ReadString('\n')
	check(err)
	if !strings.HasPrefix(reply, "OK") {
		log.Fatalf("qtest refused the interrupt: %s", reply)
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
