package reservoir

import (
	"cmp"
	"context"
	"slices"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/fabric"
)

// Stream is one design and its loop state. One goroutine uses it at a time. It holds nothing of
// the fabric between calls, so it needs no closing.
type Stream struct {
	loop      *Loop
	design    Design
	program   program
	state     *fabric.State
	transfers [2]transfer
	err       error // of the last transfer to land; guarded by the loop's mutex
}

// Block is the states of consecutive rows. It is valid until the callback returns.
type Block struct {
	First, Rows int     // among the rows given to Run
	States      []int16 // Rows × Nodes, in trimmed codes: regs.LightSpan·(p − ½)
	Locked      bool    // the bias lock held throughout
}

// Open starts a stream on a design whose mask is drawn.
func (l *Loop) Open(d Design) (*Stream, error) {
	if err := d.Check(); err != nil {
		return nil, err
	}
	if len(d.Mask) == 0 || len(d.Bias) == 0 {
		return nil, api.Errorf(api.Invalid, "the design has no mask")
	}
	s := &Stream{loop: l, design: d, program: compile(d)}
	s.Reset()
	return s, nil
}

// Reset forgets every row so far.
func (s *Stream) Reset() {
	state := s.program.start(s.design)
	s.state = &state
}

// Save copies the loop state.
func (s *Stream) Save() fabric.State { return s.state.Clone() }

// Load goes back to a state that Save gave for this design.
func (s *Stream) Load(state fabric.State) error {
	if len(state.Filtered) != len(s.state.Filtered) || len(state.Raw) != len(s.state.Raw) || len(state.Inputs) != len(s.state.Inputs) {
		return api.Errorf(api.Damaged, "the saved loop state is of another design")
	}
	state = state.Clone()
	s.state = &state
	return nil
}

// Run feeds finite input rows to the loop and hands their states to emit, in order. emit runs
// while the next rows are in the fabric, and may take as long as it likes. After an error the
// stream has taken an unknown number of the rows: Reset it or Load a state.
func (s *Stream) Run(ctx context.Context, inputs []float32, emit func(Block) error) error {
	channels, nodes := s.design.Channels(), s.design.Nodes
	rows, most := len(inputs)/channels, s.loop.samples/nodes
	var previous *transfer
	for first, turn := 0, 0; first < rows; first, turn = first+most, turn^1 {
		n := min(most, rows-first)
		t := &s.transfers[turn]
		t.stream, t.inputs = s, inputs[first*channels:][:n*channels]
		t.Block = Block{First: first, Rows: n, States: slices.Grow(t.States[:0], n*nodes)[:n*nodes]}
		err := ctx.Err()
		if err == nil {
			err = s.loop.launch(ctx, t)
		}
		if err == nil && previous != nil {
			err = emit(previous.Block)
		}
		if err != nil {
			return cmp.Or(s.loop.settle(s), err)
		}
		previous = t
	}
	if err := s.loop.settle(s); err != nil || previous == nil {
		return err
	}
	return emit(previous.Block)
}
