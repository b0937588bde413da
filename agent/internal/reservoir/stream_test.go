package reservoir

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/bias"
	"github.com/lightloop/lightloop/agent/internal/board/twin"
	"github.com/lightloop/lightloop/agent/internal/board/twin/optics"
	"github.com/lightloop/lightloop/agent/internal/fabric"
	"github.com/lightloop/lightloop/agent/internal/regs"
)

func startLoop(t testing.TB, b *twin.Board) *Loop {
	t.Helper()
	driver, err := fabric.Open(b)
	if err != nil {
		t.Fatal(err)
	}
	loop, err := Start(t.Context(), driver, bias.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return loop
}

// quietLab is the lab bench without noise.
func quietLab(t testing.TB, change func(*optics.Bench)) *twin.Board {
	t.Helper()
	bench, err := optics.Load("lab")
	if err != nil {
		t.Fatal(err)
	}
	bench.Detector.Noise = 0
	change(&bench)
	return twin.Bench("quiet", optics.New(bench, 1))
}

// randomDesign is stable, so that rounding errors fade.
func randomDesign(t testing.TB, random *rand.Rand, nodes int) Design {
	t.Helper()
	d := Default(nodes)
	d.Delay = regs.MinDelay + random.IntN(regs.MaxDelay-regs.MinDelay+1)
	d.Taps = make([]float64, []int{1, 2, 33, regs.MaxTaps}[random.IntN(4)])
	for j := range d.Taps {
		d.Taps[j] = math.Round((2*random.Float64()-1)/float64(len(d.Taps))*16384) / 16384
	}
	d.Phase, d.Gain, d.InputScale, d.NodeBias = 0.4+0.6*random.Float64(), 0.6, 0.3, 0.1
	d.Centred, d.Filtered = random.IntN(2) == 0, random.IntN(2) == 0
	d, err := d.Draw(1+random.IntN(3), random.Uint64())
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func randomRows(random *rand.Rand, d Design, rows int) []float32 {
	inputs := make([]float32, rows*d.Channels())
	for i := range inputs {
		inputs[i] = 2*random.Float32() - 1
	}
	return inputs
}

func open(t testing.TB, loop *Loop, d Design) *Stream {
	t.Helper()
	s, err := loop.Open(d)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func states(t testing.TB, s *Stream, inputs []float32) (all []int16) {
	t.Helper()
	err := s.Run(t.Context(), inputs, func(b Block) error {
		if b.First*s.design.Nodes != len(all) || !b.Locked {
			t.Errorf("a block starts at row %d after %d states, locked %v", b.First, len(all), b.Locked)
		}
		all = append(all, b.States...)
		return nil
	})
	if err != nil {
		t.Error(err)
	}
	return all
}

// inPieces runs the rows in random chunks, and calls between after each.
func inPieces(t testing.TB, random *rand.Rand, s *Stream, inputs []float32, between func()) (all []int16) {
	t.Helper()
	for channels := s.design.Channels(); len(inputs) > 0; between() {
		n := min(len(inputs), channels*random.IntN(6))
		all, inputs = append(all, states(t, s, inputs[:n])...), inputs[n:]
	}
	return all
}

// equation is Design's own comment, in floats.
func equation(d Design, inputs []float32) []int16 {
	idle := math.Pow(math.Sin(d.Phase), 2)
	var light []float64
	filter := func(k int, less float64) (sum float64) {
		for j, tap := range d.Taps {
			p := idle
			if k-j >= 0 {
				p = light[k-j]
			}
			sum += tap * (p - less)
		}
		return sum
	}
	var all []int16
	for k := range len(inputs) / d.Channels() * d.Nodes {
		theta := d.Gain*filter(k-d.Delay, d.Rest()) + d.NodeBias*d.Bias[k%d.Nodes] + d.Phase
		for c := range d.Channels() {
			theta += d.InputScale * d.Mask[c*d.Nodes+k%d.Nodes] * float64(inputs[k/d.Nodes*d.Channels()+c])
		}
		light = append(light, math.Pow(math.Sin(theta), 2))
		state := light[k] - 0.5
		if d.Filtered {
			state = filter(k, 0.5)
		}
		all = append(all, int16(math.Round(state*regs.LightSpan)))
	}
	return all
}

func farthest(a, b []int16) (most int) {
	if len(a) != len(b) {
		return math.MaxInt
	}
	for i := range a {
		most = max(most, int(a[i])-int(b[i]), int(b[i])-int(a[i]))
	}
	return most
}

func TestStatesFollowTheEquation(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	loop := startLoop(t, twin.Digital())
	for _, nodes := range []int{1, 2, 50, 399, 400, 1000} {
		for _, rows := range []int{1, 45} {
			d := randomDesign(t, random, nodes)
			inputs := randomRows(random, d, rows)
			if off := farthest(states(t, open(t, loop, d), inputs), equation(d, inputs)); off > 10 {
				t.Errorf("%d rows of %d nodes, delay %d and %d taps are %d codes off", rows, nodes, d.Delay, len(d.Taps), off)
			}
		}
	}
}

func TestOpticsFollowTheEquationAtEveryLatency(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 1))
	for latency := 1; latency <= regs.MaxLatency; latency++ {
		loop := startLoop(t, quietLab(t, func(b *optics.Bench) { b.Detector.Latency = latency }))
		d := randomDesign(t, random, 37)
		d.Delay = regs.MinDelay
		inputs := randomRows(random, d, 20)
		if off := farthest(states(t, open(t, loop, d), inputs), equation(d, inputs)); off > 20 {
			t.Errorf("at latency %d the states are %d codes off", latency, off)
		}
	}
}

func TestChunksAndLaterRowsChangeNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 1))
	loop := startLoop(t, twin.Digital())
	for range 10 {
		d := randomDesign(t, random, 1+random.IntN(500))
		inputs := randomRows(random, d, 90)
		whole := states(t, open(t, loop, d), inputs)
		if !slices.Equal(whole, inPieces(t, random, open(t, loop, d), inputs, func() {})) {
			t.Errorf("chunks change the states of %d nodes", d.Nodes)
		}
		inputs[60*d.Channels()]++
		changed := states(t, open(t, loop, d), inputs)
		if cut := 60 * d.Nodes; !slices.Equal(whole[:cut], changed[:cut]) || slices.Equal(whole[cut:], changed[cut:]) {
			t.Errorf("row 60 must change the states from row 60 on, and no others")
		}
	}
}

func TestPausesAndOtherStreamsLeaveALeakyBenchAsItWas(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 1))
	loop := startLoop(t, quietLab(t, func(b *optics.Bench) { b.Detector.Leak = 0.37 }))
	for range 6 {
		d, other := randomDesign(t, random, 100), randomDesign(t, random, 77)
		inputs, intruder := randomRows(random, d, 60), open(t, loop, other)
		whole := states(t, open(t, loop, d), inputs)
		broken := inPieces(t, random, open(t, loop, d), inputs, func() {
			states(t, intruder, randomRows(random, other, random.IntN(2)))
		})
		// The lock moves the offset by a code now and then. Without replay the error is thousands.
		if off := farthest(whole, broken); off > 20 {
			t.Errorf("pauses move the states by %d codes", off)
		}
	}
}

func TestConcurrentStreamsEqualEachAlone(t *testing.T) {
	loop := startLoop(t, twin.Digital())
	var streams sync.WaitGroup
	for seed := range uint64(20) {
		streams.Go(func() {
			random := rand.New(rand.NewPCG(5, seed))
			d := randomDesign(t, random, 1+random.IntN(400))
			inputs := randomRows(random, d, 100)
			alone := states(t, open(t, startLoop(t, twin.Digital()), d), inputs)
			if !slices.Equal(alone, inPieces(t, random, open(t, loop, d), inputs, func() { time.Sleep(time.Microsecond) })) {
				t.Errorf("stream %d differs in company", seed)
			}
		})
	}
	streams.Wait()
}

func TestAStalledStreamHoldsNobodyUp(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 1))
	loop := startLoop(t, twin.Digital())
	d, other := randomDesign(t, random, 400), randomDesign(t, random, 50)
	inputs, otherInputs := randomRows(random, d, 200), randomRows(random, other, 5)
	want, otherWant := states(t, open(t, loop, d), inputs), states(t, open(t, loop, other), otherInputs)
	var got []int16
	err := open(t, loop, d).Run(t.Context(), inputs, func(b Block) error {
		// This would never return if the callback held the loop.
		if !slices.Equal(states(t, open(t, loop, other), otherInputs), otherWant) {
			t.Error("the other stream's states are wrong")
		}
		got = append(got, b.States...)
		return nil
	})
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("the stalled stream's states are wrong (%v)", err)
	}
}

func TestAFailureSpoilsOnlyItsOwnRows(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 1))
	b := twin.Digital()
	loop := startLoop(t, b)
	d := randomDesign(t, random, 400)
	inputs := randomRows(random, d, 200)
	want := states(t, open(t, loop, d), inputs)

	s, half := open(t, loop, d), len(inputs)/2
	got := states(t, s, inputs[:half])
	saved := s.Save()
	b.Inject(twin.Fault{Stall: true, After: 1234})
	if err := s.Run(t.Context(), inputs[half:], func(Block) error { return nil }); api.CodeOf(err) != api.Hardware {
		t.Fatalf("a stall gave %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if err := s.Run(ctx, inputs, func(Block) error { cancel(); return nil }); api.CodeOf(err) != api.Cancelled {
		t.Fatalf("a cancellation gave %v", err)
	}
	if err := s.Load(saved); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(append(got, states(t, s, inputs[half:])...), want) {
		t.Error("the states after loading differ from an unbroken run")
	}
	if s.Load(fabric.State{}) == nil {
		t.Error("another design's state was loaded")
	}
}

func BenchmarkStream(b *testing.B) {
	for name, d := range map[string]Design{"default": Default(400), "paper": Paper(400)} {
		b.Run(name, func(b *testing.B) {
			d, _ := d.Draw(1, 1)
			s, inputs := open(b, startLoop(b, twin.Digital()), d), randomRows(rand.New(rand.NewPCG(1, 1)), d, 4096)
			for b.Loop() {
				if err := s.Run(b.Context(), inputs, func(Block) error { return nil }); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(inputs)), "ns/row")
		})
	}
}
