//go:build rtl

package rtl

import (
	"os"
	"slices"
	"testing"

	"github.com/lightloop/lightloop/agent/internal/board/twin"
	"github.com/lightloop/lightloop/agent/internal/regs"
)

func init() {
	cores["rtl"] = func(t *testing.T, converters twin.Converters) twin.Core { return simulate(t, converters) }
}

func simulate(t *testing.T, converters twin.Converters) *core {
	t.Helper()
	c, err := NewCore(os.Getenv("LIGHTLOOP_RTL"), converters)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := c.Close(); err != nil {
			t.Error(err)
		}
	})
	return c.(*core)
}

// duel runs the Verilog and the twin on the same random work.
type duel struct {
	*testing.T
	dice
	verilog         *core
	model           twin.Core
	pins, modelPins wire

	samples, designs, stalled, disabled, resets int
}

func TestVerilogEqualsTheTwin(t *testing.T) {
	for _, run := range []struct {
		name             string
		optical          bool
		total, perDesign int
	}{{"table", false, 10_000_000, 16_000}, {"converters", true, 100_000, 600}} {
		t.Run(run.name, func(t *testing.T) {
			t.Parallel()
			d := &duel{T: t, dice: newDice(uint64(run.total))}
			d.verilog, d.model = simulate(t, &d.pins), twin.NewCore(&d.modelPins)
			for d.samples < run.total {
				d.round(d.design(run.optical), run.perDesign)
			}
			t.Logf("%d run samples equal, over %d designs; %d packets stalled; in mid-transfer, %d disables and %d resets",
				d.samples, d.designs, d.stalled, d.disabled, d.resets)
			if min(d.stalled, d.disabled, d.resets) < 10 {
				t.Error("too few stalls or interruptions")
			}
		})
	}
}

func (d *duel) round(design design, samples int) {
	d.designs++
	design.program(d.verilog)
	design.program(d.model)
	if d.oneIn(2) {
		d.interrupt(design)
	}

	// A stall drains, and nothing is replayed before a probe, so only a short memory hides a stall from one.
	stalls, others, memory := d.oneIn(2), allKinds, min(design.replay, 1)
	if d.oneIn(2) {
		others, memory = loads, design.replay
	}
	d.pins = wire{latency: design.latency, memory: memory}
	d.modelPins = d.pins
	before, modelBefore := readCounts(d.verilog), readCounts(d.model)

	nodes := d.between(1, 1000)
	d.compare(slices.Concat(design.state(d.sample), d.packet(1, nodes, others...)), design, stalls)
	for left := samples - nodes; left > 0; {
		rows := d.between(1, 1+samples/2/nodes)
		d.compare(d.packet(rows, nodes, others...), design, stalls)
		left -= rows * nodes
	}

	got, want := readCounts(d.verilog).since(before), readCounts(d.model).since(modelBefore)
	if stalls && design.optical {
		want.drains = max(want.drains, got.drains)
	} else {
		// The frame that was going out at an interruption still ends, and comes first.
		straggler := min(max(len(d.pins.codes)-len(d.modelPins.codes), 0), 1)
		same(d.T, "DAC codes", d.pins.codes[straggler:], d.modelPins.codes)
	}
	if got != want {
		d.Fatalf("counted %+v, want %+v", got, want)
	}
	if d.verilog.Read(regs.Status)&^regs.StatusBadOp != 0 {
		d.Fatal("busy after a packet, or a write was refused")
	}
	d.samples += int(got.samples)
}

func (d *duel) compare(beats []uint32, design design, stalls bool) {
	var t traffic
	if stalls {
		t = d.stalls(design)
		d.stalled++
	}
	got, _ := d.verilog.stream(beats, true, t)
	same(d.T, "replies", got, send(d.T, d.model, beats...))
}

// stalls range from single clocks to rests that empty or fill the core. Each end rests for up to half the time.
func (d *duel) stalls(design design) traffic {
	rest := d.pick(1, 8, 300)
	if design.optical {
		rest = d.pick(8, 1000, 10_000)
	}
	chance := func() uint32 { return uint32(d.pick(0, 16384, 65536) / (rest + 1)) }
	return traffic{starve: chance(), block: chance(), rest: uint32(rest)}
}

// interrupt stops a packet at a random clock, with beats everywhere in the core, and recovers.
func (d *duel) interrupt(design design) {
	t := d.stalls(design)
	t.limit = uint32(d.between(1, d.pick(100, 3000)))
	if design.optical {
		t.limit *= 3
	}
	d.verilog.stream(d.packet(100, 100, allKinds...), true, t)
	if d.oneIn(2) {
		d.disabled++
		d.verilog.Write(regs.Enable, 0)
		d.verilog.Write(regs.Enable, 1)
		return
	}
	d.resets++
	d.verilog.call(kindReset)
	expect(d.T, d.verilog, regs.Status, 0)
	design.program(d.verilog)
}

func (c counts) since(old counts) counts {
	return counts{c.samples - old.samples, c.dacClips - old.dacClips, c.trimClips - old.trimClips, c.firClips - old.firClips, c.drains - old.drains}
}

// ENABLE falls and rises at every clock of a tick, and a probe follows at once.
func TestAbandonedReadingsNeverComeBack(t *testing.T) {
	c, d := simulate(t, &wire{latency: 1}), openLoop()
	d.optical, d.latency = true, 1
	d.program(c)
	for limit := uint32(300); limit < 400; limit++ {
		c.stream(slices.Repeat([]uint32{beat(regs.OpProbe, -1)}, 10), true, traffic{limit: limit})
		c.Write(regs.Enable, 0)
		c.Write(regs.Enable, 1)
		same(t, "replies", send(t, c, beat(regs.OpProbe, int16(limit))), []uint32{limit})
	}
}

// The sustained rate is what a longer packet adds, so it leaves out the filling of the pipeline.
func TestRatesInSimulatedClocks(t *testing.T) {
	c := simulate(t, &wire{latency: 1})
	for _, run := range []struct {
		optical              bool
		taps, delay, latency int
		most                 float64 // clocks a sample
	}{
		{true, 400, 400, 2, 100}, {true, 400, regs.MinDelay, regs.MaxLatency, 100},
		{false, 400, 400, 2, 3}, {false, 268, 400, 2, 2}, {false, 134, 400, 2, 1}, {false, 1, 400, 2, 1},
		{false, 1, 29, 2, 1}, {false, 1, regs.MinDelay, 2, 2}, {false, 400, regs.MinDelay, 2, 3},
	} {
		d := openLoop()
		d.optical, d.taps, d.delay, d.latency, d.replay = run.optical, make([]int16, run.taps), run.delay, run.latency, 16
		d.program(c)
		send(t, c, d.state(zero)...)
		const n = 1600
		_, short := c.stream(make([]uint32, n), true, traffic{})
		_, long := c.stream(make([]uint32, 2*n), true, traffic{})
		each := float64(long-short) / n
		t.Logf("converters %-5v T %3d, D %3d: %6.2f clocks a sample, %6.2f MS/s at 100 MHz; %d more a packet",
			run.optical, run.taps, run.delay, each, 100/each, int(2*short-long))
		if each > run.most {
			t.Errorf("want at most %v clocks a sample", run.most)
		}
	}
}

func TestPartialWritesAreRefused(t *testing.T) {
	c := simulate(t, nil)
	for strobes := range uint32(allStrobes) {
		c.call(kindWrite, regs.Gain, 1, strobes)
		expect(t, c, regs.Gain, 0)
		expect(t, c, regs.Status, regs.StatusRefused)
		c.Write(regs.Status, regs.StatusRefused)
	}
}

func TestLEDs(t *testing.T) {
	c, d := simulate(t, new(wire)), openLoop()
	d.trimOffset = regs.MaxOffset
	var want uint32
	for _, step := range []struct {
		led uint
		do  func()
	}{
		{2, func() {}},
		{1, func() { openLoop().program(c) }},
		{4, func() { send(t, c, append(d.state(zero), beat(regs.OpRun, 0))...) }},
		{5, func() { d.program(c); send(t, c, beat(regs.OpRun, 0)) }},
		{3, func() { c.Write(regs.Modulator, 1) }},
		{6, func() { c.Write(regs.Delay, 0) }},
		{7, func() { send(t, c, beat(9, 0)) }},
	} {
		step.do()
		want |= 1 << step.led
		same(t, "LEDs", c.call(kindLEDs), []uint32{want})
	}
}
