package twin

import "github.com/lightloop/lightloop/agent/internal/regs"

// tape is a shift register whose newest values are always contiguous, for the vector kernels.
type tape struct {
	values []int16
	depth  int
}

func newTape(depth int) tape {
	return tape{make([]int16, depth, depth+4*regs.MaxDelay), depth}
}

// push makes room for n new values, at most regs.MaxDelay, and returns it.
func (t *tape) push(n int) []int16 {
	if len(t.values)+n > cap(t.values) {
		t.values = append(t.values[:0], t.last(t.depth)...)
	}
	t.values = t.values[:len(t.values)+n]
	return t.last(n)
}

// last gives the newest n values, oldest first.
func (t *tape) last(n int) []int16 { return t.values[len(t.values)-n:] }

func (t *tape) spoil() { fill(t.last(t.depth), junk) }

func fill(values []int16, value int16) {
	for i := range values {
		values[i] = value
	}
}
