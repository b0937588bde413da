package rtl

import (
	"math"
	"slices"
	"testing"

	"github.com/lightloop/lightloop/agent/internal/board/twin"
	"github.com/lightloop/lightloop/agent/internal/regs"
)

type opener func(*testing.T, twin.Converters) twin.Core

// cores is what the conformance suite runs on. The build tag rtl adds the Verilog.
var cores = map[string]opener{
	"twin": func(_ *testing.T, converters twin.Converters) twin.Core { return twin.NewCore(converters) },
}

func conform(t *testing.T, test func(*testing.T, opener)) {
	for name, open := range cores {
		t.Run(name, func(t *testing.T) { test(t, open) })
	}
}

func TestArithmeticAndTicksFollowTheContract(t *testing.T) {
	conform(t, func(t *testing.T, open opener) {
		var got, want wire
		r, c, p := newDice(1), open(t, &got), plain{converters: &want}
		for i := range 48 {
			p.design = r.design(i%4 == 0)
			got.latency, got.memory = p.latency, 3
			want.latency, want.memory = p.latency, 3
			p.program(c)
			for _, beats := range [][]uint32{p.state(r.sample), r.packet(30, 40, allKinds...), r.packet(30, 1, allKinds...)} {
				same(t, "replies", send(t, c, beats...), p.packet(beats))
			}
			same(t, "DAC codes", got.codes, want.codes)
			if counted := readCounts(c); counted != p.counts {
				t.Fatalf("design %d: counted %+v, want %+v", i, counted, p.counts)
			}
		}
		if n := p.counts; min(n.dacClips, n.trimClips, n.firClips) == 0 || max(n.dacClips, n.trimClips, n.firClips) > n.samples/2 {
			t.Errorf("the designs must clip at every stage, but not mostly: %+v", n)
		}
	})
}

func TestTableAtEveryCode(t *testing.T) {
	conform(t, func(t *testing.T, open opener) {
		var probes, want []uint32
		for code := math.MinInt16; code <= math.MaxInt16; code++ {
			probes = append(probes, beat(regs.OpProbe, int16(code)))
			want = append(want, reply(table(int16(code)), 0))
		}
		c := open(t, nil)
		openLoop().program(c)
		same(t, "replies", send(t, c, probes...), want)
	})
}

func TestLargestSumsClampAndDoNotWrap(t *testing.T) {
	conform(t, func(t *testing.T, open opener) {
		c, d := open(t, nil), openLoop()
		d.trimOffset = -regs.MaxOffset
		for tap, want := range map[int16]int16{math.MinInt16: math.MaxInt16, math.MaxInt16: math.MinInt16} {
			d.taps = slices.Repeat([]int16{tap}, regs.MaxTaps)
			d.program(c)
			send(t, c, d.state(func() int16 { return math.MinInt16 })...)
			same(t, "replies", send(t, c, beat(regs.OpRun, 0)), []uint32{reply(math.MinInt16, want)})
		}
	})
}

// With a gain of one an impulse comes round every DELAY samples, whatever the latency.
func TestImpulseAtEveryLatency(t *testing.T) {
	conform(t, func(t *testing.T, open opener) {
		var w wire
		c, d := open(t, &w), openLoop()
		d.optical, d.gain = true, 1<<regs.GainShift
		impulse, want := make([]uint32, 2*d.delay+1), make([]uint32, 2*d.delay+1)
		impulse[0] = beat(regs.OpRun, -1234)
		for k := 0; k < len(want); k += d.delay {
			want[k] = reply(-1234, -1234)
		}
		for d.latency = 1; d.latency <= regs.MaxLatency; d.latency++ {
			w = wire{latency: d.latency}
			d.program(c)
			send(t, c, d.state(zero)...)
			same(t, "replies", send(t, c, impulse...), want)
			if len(w.codes) != len(impulse)+d.latency {
				t.Fatalf("latency %d: %d ticks for %d samples", d.latency, len(w.codes), len(impulse))
			}
		}
	})
}

// No beat follows the row to push it out. The simulator fails a reply that takes over 10 ms.
func TestOneRowComesBackWhole(t *testing.T) {
	conform(t, func(t *testing.T, open opener) {
		var got, want wire
		r, c := newDice(5), open(t, &got)
		for _, optical := range []bool{false, true} {
			for _, nodes := range []int{1, 399, 1000} {
				p := plain{design: r.design(optical), converters: &want}
				p.latency = regs.MaxLatency
				got.latency, want.latency = p.latency, p.latency
				p.program(c)
				for _, beats := range [][]uint32{p.state(r.sample), r.packet(1, nodes, regs.OpProbe)[:nodes]} {
					same(t, "replies", send(t, c, beats...), p.packet(beats))
				}
				expect(t, c, regs.Status, 0)
			}
		}
	})
}

func TestReplayHidesPausesAndProbes(t *testing.T) {
	conform(t, func(t *testing.T, open opener) {
		r := newDice(2)
		for _, replay := range []int{1, 16, regs.MaxReplay} {
			d := r.design(true)
			d.replay = replay
			c := open(t, &wire{latency: d.latency, memory: replay})
			d.program(c)
			state, run := d.state(r.sample), r.packet(1, 100, regs.OpProbe)[:100]
			send(t, c, state...)
			want := send(t, c, run...)

			send(t, c, state...)
			var got []uint32
			for part := range slices.Chunk(run, 20) {
				replies := send(t, c, slices.Insert(slices.Clone(part), 7, beat(regs.OpProbe, r.sample()))...)
				got = append(got, slices.Delete(replies, 7, 8)...)
			}
			same(t, "replies", got, want)
		}
	})
}

func TestSavedStateCarriesOnAfterAnotherDesign(t *testing.T) {
	conform(t, func(t *testing.T, open opener) {
		r, c := newDice(3), open(t, nil)
		for range 8 {
			d, other := r.design(false), r.design(false)
			run := r.packet(1, 2*regs.MaxDelay, regs.OpProbe)[:2*regs.MaxDelay]
			d.program(c)
			send(t, c, d.state(r.sample)...)
			var saved []uint32
			for _, answer := range send(t, c, run...) {
				saved = append(saved, beat(regs.OpLoadDelay, int16(answer>>16)), beat(regs.OpLoadHistory, int16(answer)))
			}
			want := send(t, c, run...)

			other.program(c)
			send(t, c, slices.Concat(other.state(r.sample), run)...)
			c.Write(regs.Enable, 0)
			d.program(c)
			send(t, c, saved...)
			same(t, "replies", send(t, c, run...), want)
		}
	})
}

func TestNewTapsAndGainKeepTheState(t *testing.T) {
	conform(t, func(t *testing.T, open opener) {
		r, c := newDice(4), open(t, nil)
		p := plain{design: openLoop()}
		p.taps = make([]int16, 200)
		p.program(c)
		beats := p.state(r.sample)
		for range 20 {
			same(t, "replies", send(t, c, beats...), p.packet(beats))
			j := r.IntN(len(p.taps))
			p.taps[j], p.gain = r.sample()/8, int(r.sample())
			c.Write(regs.Tap, beat(uint32(j), p.taps[j]))
			c.Write(regs.Tap, beat(uint32(len(p.taps)+j), r.sample())) // not in use
			c.Write(regs.Gain, uint32(p.gain))
			beats = r.packet(1, 50, regs.OpProbe)
		}
		expect(t, c, regs.Status, 0)
	})
}
