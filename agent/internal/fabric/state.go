package fabric

import (
	"slices"

	"github.com/lightloop/lightloop/agent/internal/board"
	"github.com/lightloop/lightloop/agent/internal/kernel"
	"github.com/lightloop/lightloop/agent/internal/regs"
)

// LoadRoom is where in Beats a packet's run beats start, leaving room for Restore before them.
const LoadRoom = (regs.MaxDelay + regs.MaxTaps + regs.MaxReplay + board.Alignment) / board.Alignment * board.Alignment

// State is the loop's memory outside the fabric, oldest first ("Loop state" in docs/fabric.md).
type State struct {
	Filtered []int16 `json:"filtered"` // D + regs.MaxReplay: the replayed codes come from the oldest
	Raw      []int16 `json:"raw"`      // T - 1
	Inputs   []int16 `json:"inputs"`   // regs.MaxReplay
}

// Steady is the state of a loop that has long seen the same reading, and no input.
func Steady(l Loop, raw int16) State {
	history := slices.Repeat([]int16{raw}, len(l.Taps))
	var filtered [1]int16
	kernel.NewFIR(l.Taps).Apply(filtered[:], history)
	return State{slices.Repeat(filtered[:], l.Delay+regs.MaxReplay), history[1:], make([]int16, regs.MaxReplay)}
}

// Clone makes a deep copy.
func (s State) Clone() State {
	return State{slices.Clone(s.Filtered), slices.Clone(s.Raw), slices.Clone(s.Inputs)}
}

// Advance moves the state past run beats and their replies.
func (s State) Advance(beats, replies []uint32) {
	shiftIn(s.Filtered, replies, kernel.High)
	shiftIn(s.Raw, replies, kernel.Low)
	shiftIn(s.Inputs, beats, kernel.Low)
}

func shiftIn(memory []int16, beats []uint32, half func([]int16, []uint32)) {
	n := min(len(memory), len(beats))
	kept := copy(memory, memory[n:])
	half(memory[kept:], beats[len(beats)-n:])
}

// Restore writes the beats that load s, to end at LoadRoom, and returns where they start. SetLoop
// must have set the loop that s came from.
func (d *Driver) Restore(s State) (first int) {
	var buffer [regs.MaxReplay]int16
	from := regs.MaxReplay - d.path.Replay
	codes := buffer[from:]
	kernel.Affine(codes, s.Filtered[from:regs.MaxReplay], s.Inputs[from:], d.loop.Gain, d.loop.Offset)

	// The DMA needs an aligned start. Zeros pad the front, and fall out of the delay line.
	count := len(codes) + len(s.Raw) + d.loop.Delay
	padding := (LoadRoom - count) % board.Alignment
	first = LoadRoom - count - padding
	var zeros [board.Alignment]int16
	beats := pack(d.Beats()[first:], regs.OpLoadDelay, zeros[:padding])
	beats = pack(beats, regs.OpLoadDelay, s.Filtered[regs.MaxReplay:])
	beats = pack(beats, regs.OpLoadHistory, s.Raw)
	pack(beats, regs.OpLoadCode, codes)
	return first
}
