// Package rtl is the Verilog core under Verilator, to put in the twin in place of its model:
//
//	driver -> twin's DMA -> core -> pipe -> AXI masters -> Verilog -> pins -> converter models
//	                          ^                                                    |
//	                          +------------- one code and one reading a tick ------+
//
// `make simulator` builds the program at the far end from fpga/sim. This package's tests are the
// conformance suite of both cores; with the build tag rtl they run on the Verilog too.
package rtl

import (
	"errors"
	"fmt"

	"github.com/lightloop/lightloop/agent/internal/board/twin"
	"github.com/lightloop/lightloop/agent/internal/regs"
)

// core implements twin.Core.
type core struct {
	pipe       *pipe
	converters twin.Converters
	// err is what ended the simulator. A register access cannot return it, so Stream and Close do.
	err error
}

// traffic is how the two ends of the streams behave. The zero value never stalls.
type traffic struct {
	starve, block uint32 // chances in 65536, each clock, that the source or the sink takes a rest
	rest          uint32 // the longest rest, in clocks
	limit         uint32 // clocks after which the packet is left as it is; 0 for never
}

const allStrobes = 0b1111

var errClosed = errors.New("the simulator is closed")

// NewCore starts the simulator at the given path. converters is nil on a board without optics.
func NewCore(simulator string, converters twin.Converters) (twin.Core, error) {
	fitted := "fitted"
	if converters == nil {
		fitted = "bare"
	}
	p, err := start(simulator, fitted)
	if err != nil {
		return nil, fmt.Errorf("start the simulator, which make simulator builds: %w", err)
	}
	c := &core{pipe: p, converters: converters}
	if id := c.Read(regs.ID); id != regs.Identity {
		return nil, errors.Join(fmt.Errorf("%s does not answer as the core: run make simulator", simulator), c.Close())
	}
	return c, nil
}

func (c *core) Read(offset uint32) uint32 {
	if words := c.call(kindRead, offset); len(words) == 1 {
		return words[0]
	}
	return 0
}

func (c *core) Write(offset, value uint32) { c.call(kindWrite, offset, value, allStrobes) }

func (c *core) Stream(in, out []uint32, last bool) error {
	replies, _ := c.stream(in, last, traffic{})
	copy(out, replies)
	return c.err
}

// stream returns the replies, and the clocks from the offer of the first beat to the last reply.
func (c *core) stream(beats []uint32, last bool, t traffic) (replies []uint32, clocks uint32) {
	request := append([]uint32{0, t.starve, t.block, t.rest, t.limit}, beats...)
	if last {
		request[0] = 1
	}
	words := c.call(kindStream, request...)
	if len(words) == 0 {
		return nil, 0
	}
	return words[1:], words[0]
}

func (c *core) Close() error {
	if c.err != nil {
		return c.err
	}
	c.err = errClosed
	return c.pipe.stop()
}

// call returns the answer to a request, or nothing once the simulator has ended.
func (c *core) call(k kind, request ...uint32) []uint32 {
	if c.err != nil {
		return nil
	}
	answer, err := c.converse(k, request)
	if err != nil {
		c.err = errors.Join(c.pipe.stop(), err)
	}
	return answer
}

// converse sends a request, and plays the optics until the answer comes.
func (c *core) converse(k kind, request []uint32) ([]uint32, error) {
	err := c.pipe.send(k, request...)
	for err == nil {
		var words []uint32
		if k, words, err = c.pipe.receive(len(request) + 1); err != nil {
			break
		}
		if k == kindDone {
			return words, nil
		}
		var reading [1]int16
		c.converters.Convert([]int16{int16(words[0])}, reading[:])
		err = c.pipe.send(kindTick, uint32(reading[0]))
	}
	return nil, err
}
