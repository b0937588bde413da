package rtl

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"os/exec"
)

// kind says what a message is. On the pipe, a message is its kind, a count and that many words, all
// 32-bit little-endian. The simulator answers each request with kindDone, after any number of ticks.
type kind uint32

const (
	kindRead   kind = iota // offset -> value
	kindWrite              // offset, value, byte strobes
	kindStream             // last, the four fields of traffic, beats... -> clocks, replies...
	kindReset              // pulses the fabric's reset
	kindLEDs               // -> the LEDs
	kindTick               // from the simulator, a code; back, the reading
	kindDone
)

// pipe is a running simulator.
type pipe struct {
	command   *exec.Cmd
	to        io.WriteCloser
	from      io.ReadCloser
	buffered  *bufio.Reader
	complaint bytes.Buffer
}

func start(simulator string, args ...string) (*pipe, error) {
	p := &pipe{command: exec.Command(simulator, args...)}
	p.command.Stderr = &p.complaint
	var err error
	if p.to, err = p.command.StdinPipe(); err != nil {
		return nil, err
	}
	if p.from, err = p.command.StdoutPipe(); err != nil {
		return nil, err
	}
	p.buffered = bufio.NewReader(p.from)
	return p, p.command.Start()
}

func (p *pipe) send(k kind, words ...uint32) error {
	return binary.Write(p.to, binary.LittleEndian, append([]uint32{uint32(k), uint32(len(words))}, words...))
}

// receive takes a message of at most limit words.
func (p *pipe) receive(limit int) (kind, []uint32, error) {
	header := make([]uint32, 2)
	if err := binary.Read(p.buffered, binary.LittleEndian, header); err != nil {
		return 0, nil, err
	}
	k, count := kind(header[0]), header[1]
	if count > uint32(limit) || k != kindDone && (k != kindTick || count != 1) {
		return 0, nil, fmt.Errorf("%s is not the simulator that make simulator builds", p.command.Path)
	}
	words := make([]uint32, count)
	return k, words, binary.Read(p.buffered, binary.LittleEndian, words)
}

// stop ends the simulator. If it had failed, the error has what it said.
func (p *pipe) stop() error {
	// Closing both ends stops it whether it is reading or writing. If it has gone already, Wait says so.
	_, _ = p.to.Close(), p.from.Close()
	if err := p.command.Wait(); err != nil {
		return fmt.Errorf("the simulator stopped (%w): %s", err, bytes.TrimSpace(p.complaint.Bytes()))
	}
	return nil
}
