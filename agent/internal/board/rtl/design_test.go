package rtl

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lightloop/lightloop/agent/internal/board/twin"
	"github.com/lightloop/lightloop/agent/internal/regs"
)

// design is every setting of the core.
type design struct {
	optical                            bool
	latency, replay, delay             int
	taps                               []int16
	gain, offset, trimGain, trimOffset int
}

// openLoop has no feedback, and a FIR and a trim that change nothing.
func openLoop() design {
	return design{latency: 2, delay: regs.MinDelay, taps: []int16{1 << regs.TapShift}, trimGain: 1 << regs.GainShift}
}

func (d design) program(c twin.Core) {
	modulator := 0
	if d.optical {
		modulator = 1
	}
	for offset, value := range map[uint32]int{
		regs.Enable: 1, regs.Modulator: modulator, regs.Latency: d.latency, regs.Replay: d.replay,
		regs.Delay: d.delay, regs.TapCount: len(d.taps), regs.Gain: d.gain, regs.Offset: d.offset,
		regs.TrimGain: d.trimGain, regs.TrimOffset: d.trimOffset,
	} {
		c.Write(offset, uint32(value))
	}
	for j, h := range d.taps {
		c.Write(regs.Tap, uint32(j)<<regs.TapIndexShift|uint32(uint16(h)))
	}
}

// state is the beats that load all of the loop's memory, and no more, from value.
func (d design) state(value func() int16) []uint32 {
	var beats []uint32
	for i, count := range []int{d.delay, len(d.taps) - 1, d.replay} {
		for range count {
			beats = append(beats, beat([]uint32{regs.OpLoadDelay, regs.OpLoadHistory, regs.OpLoadCode}[i], value()))
		}
	}
	return beats
}

func beat(op uint32, data int16) uint32 { return op<<16 | uint32(uint16(data)) }
func reply(x, s int16) uint32           { return beat(uint32(uint16(s)), x) }
func zero() int16                       { return 0 }

type counts struct{ samples, dacClips, trimClips, firClips, drains uint32 }

func readCounts(c twin.Core) counts {
	return counts{c.Read(regs.SamplesLow), c.Read(regs.DACClips), c.Read(regs.TrimClips), c.Read(regs.FIRClips), c.Read(regs.Drains)}
}

// dice makes random designs and packets, and favours their extremes.
type dice struct{ *rand.Rand }

func newDice(seed uint64) dice { return dice{rand.New(rand.NewPCG(seed, 0))} }

func (r dice) oneIn(n int) bool     { return r.IntN(n) == 0 }
func (r dice) pick(from ...int) int { return from[r.IntN(len(from))] }

func (r dice) between(low, high int) int {
	if r.oneIn(3) {
		return r.pick(low, high)
	}
	return low + r.IntN(high-low+1)
}

func (r dice) sample() int16 { return int16(r.between(math.MinInt16, math.MaxInt16)) }

// design keeps three in four loops mostly inside their range, since a clamp hides a wrong sum.
func (r dice) design(optical bool) design {
	d := design{
		optical: optical, latency: r.between(1, regs.MaxLatency), replay: r.between(0, regs.MaxReplay),
		delay: r.between(regs.MinDelay, regs.MaxDelay),
		// The Verilog's FIR takes one more clock after 134 and after 268 taps.
		taps: make([]int16, r.pick(r.between(1, regs.MaxTaps), r.between(1, regs.MaxTaps), r.pick(2, 134, 135, 268, 269))),
		gain: r.between(-regs.MaxGain, regs.MaxGain), offset: r.between(-regs.MaxOffset, regs.MaxOffset),
		trimGain: r.between(-regs.MaxGain, regs.MaxGain), trimOffset: r.between(-regs.MaxOffset, regs.MaxOffset),
	}
	shrink := 1.0
	if !r.oneIn(4) {
		d.gain, d.offset, d.trimGain, d.trimOffset = d.gain/5, d.offset/128, d.trimGain/4, d.trimOffset/128
		shrink = 2 * math.Sqrt(float64(len(d.taps)))
	}
	for j := range d.taps {
		d.taps[j] = int16(float64(r.sample()) / shrink)
	}
	return d
}

// packet is rows of run beats, with a few beats of the other opcodes between them.
func (r dice) packet(rows, nodes int, others ...int) []uint32 {
	var beats []uint32
	quiet := r.pick(0, 2, 2)
	for range rows {
		for range nodes {
			beats = append(beats, beat(regs.OpRun, r.sample()>>quiet))
		}
		for r.oneIn(4) {
			beats = append(beats, beat(uint32(r.pick(others...)), r.sample()))
		}
	}
	return beats
}

var (
	loads    = []int{regs.OpLoadDelay, regs.OpLoadHistory, regs.OpLoadCode, 5, 8, 0x8001}
	allKinds = slices.Concat(loads, slices.Repeat([]int{regs.OpProbe}, len(loads)))
)

// wire is converters whose reading is the code of latency ticks ago, mixed with the memory codes
// before that one. Any wrong code in that span changes it.
type wire struct {
	latency, memory int
	codes           []int16
}

func (w *wire) Convert(codes, readings []int16) {
	for i, code := range codes {
		w.codes = append(w.codes, code)
		end := max(len(w.codes)-w.latency, 0)
		readings[i] = 0
		for _, old := range w.codes[max(end-1-w.memory, 0):end] {
			readings[i] = 3*readings[i] + old
		}
	}
}

func send(t *testing.T, c twin.Core, beats ...uint32) []uint32 {
	t.Helper()
	replies := make([]uint32, len(beats))
	if err := c.Stream(beats, replies, true); err != nil {
		t.Fatal(err)
	}
	return replies
}

func same[T int16 | uint32](t *testing.T, what string, got, want []T) {
	t.Helper()
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			t.Fatalf("%s differ at %d of %d: got %#x, want %#x", what, i, len(want), got[i], want[i])
		}
	}
	if len(got) != len(want) {
		t.Fatalf("got %d %s, want %d", len(got), what, len(want))
	}
}

func expect(t *testing.T, c twin.Core, offset, want uint32) {
	t.Helper()
	if got := c.Read(offset); got != want {
		t.Fatalf("register %#x reads %#x, want %#x", offset, got, want)
	}
}
