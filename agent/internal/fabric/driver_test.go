package fabric

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/board"
	"github.com/lightloop/lightloop/agent/internal/board/twin"
	"github.com/lightloop/lightloop/agent/internal/regs"
	"github.com/lightloop/lightloop/agent/internal/regs/axidma"
)

func openTwin(t *testing.T) (*twin.Board, *Driver) {
	t.Helper()
	b := twin.Digital()
	d, err := Open(b)
	if err != nil {
		t.Fatal(err)
	}
	return b, d
}

// knownVector probes the table and compares with the sine itself.
func knownVector(ctx context.Context, t *testing.T, d *Driver, count int) error {
	t.Helper()
	codes, readings := make([]int16, count), make([]int16, count)
	for i := range codes {
		codes[i] = int16(1237 * (i + 1))
	}
	if err := d.Probe(ctx, codes, readings); err != nil {
		return err
	}
	for i, code := range codes {
		if want := int16(math.Round(regs.LightSpan / 2 * math.Sin(2*math.Pi*float64(code)/65536))); readings[i] != want {
			t.Fatalf("beat %d of %d reads %d, want %d", i, count, readings[i], want)
		}
	}
	return nil
}

func TestProbesLongerThanAPacket(t *testing.T) {
	_, d := openTwin(t)
	if err := knownVector(t.Context(), t, d, 2*MaxBeats+1); err != nil {
		t.Fatal(err)
	}
}

func TestEachFaultIsNamedAndTheNextTransferSucceeds(t *testing.T) {
	faults := map[string]twin.Fault{
		"interrupt never came": {LoseInterrupt: true},
		"short DMA transfer":   {Short: 3},
		"stalled":              {Stall: true, After: 20},
	}
	for bit, name := range map[uint32]string{
		axidma.InternalError: "internal error", axidma.SlaveError: "slave error", axidma.DecodeError: "decode error",
		1 << 8: "descriptor error", 1 << 9: "descriptor error", 1 << 10: "descriptor error",
	} {
		for channel, fault := range map[string]twin.Fault{"MM2S": {MM2S: bit, After: 9}, "S2MM": {S2MM: bit, After: 9}} {
			expectFault(t, fault, channel, name)
		}
	}
	for words, fault := range faults {
		expectFault(t, fault, words)
	}
}

func expectFault(t *testing.T, fault twin.Fault, words ...string) {
	t.Helper()
	b, d := openTwin(t)
	b.Inject(fault)
	err := knownVector(t.Context(), t, d, 40)
	for _, word := range words {
		if api.CodeOf(err) != api.Hardware || !strings.Contains(err.Error(), word) {
			t.Errorf("%+v gave %v, want a hardware error with %q", fault, err, word)
		}
	}
	if err := knownVector(t.Context(), t, d, 40); err != nil || d.Counters().Faults != 1 {
		t.Errorf("after %+v: %v, with %d faults counted", fault, err, d.Counters().Faults)
	}
}

func TestAbortAtEveryBeatLeavesNothingStale(t *testing.T) {
	b, d := openTwin(t)
	const beats = 70
	for after := range beats + 1 {
		b.Inject(twin.Fault{Stall: true, After: after})
		if knownVector(t.Context(), t, d, beats) == nil {
			t.Fatalf("a stall after %d beats went unnoticed", after)
		}
		if err := knownVector(t.Context(), t, d, beats); err != nil {
			t.Fatalf("after a stall at beat %d: %v", after, err)
		}
	}
}

func TestCancelResetsTheFabric(t *testing.T) {
	_, d := openTwin(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	epoch := d.Epoch()
	if err := knownVector(ctx, t, d, 10); api.CodeOf(err) != api.Cancelled || d.Epoch() == epoch {
		t.Fatalf("got %v at epoch %d, want a cancellation and a reset", err, d.Epoch())
	}
	if err := knownVector(t.Context(), t, d, 10); err != nil {
		t.Fatal(err)
	}
}

func TestNarrowLengthRegisterIsDiagnosed(t *testing.T) {
	b, d := openTwin(t)
	b.SetLengthBits(14)
	for _, beats := range []int{4096, 5000} { // the length wraps to zero, and to less than was meant
		if err := knownVector(t.Context(), t, d, beats); err == nil || !strings.Contains(err.Error(), "26 bits") {
			t.Errorf("%d beats gave %v, want advice on the length register", beats, err)
		}
	}
}

// The twin must punish the mistakes that a board would, or the tests above prove little.
func TestTwinPunishesMisuse(t *testing.T) {
	for name, misuse := range map[string]func(*twin.Board, *Driver){
		"MM2S before S2MM": func(b *twin.Board, _ *Driver) {
			b.DMA().Write(axidma.MM2S+axidma.Address, b.Memory().Bus())
			b.DMA().Write(axidma.MM2S+axidma.Length, 64)
		},
		"an unaligned buffer": func(b *twin.Board, _ *Driver) {
			b.DMA().Write(axidma.S2MM+axidma.Address, b.Memory().Bus()+4)
			b.DMA().Write(axidma.S2MM+axidma.Length, 64)
		},
		"a length while halted": func(b *twin.Board, _ *Driver) { b.DMA().Write(axidma.S2MM+axidma.Control, 0) },
		"resetting the DMA before the core": func(b *twin.Board, d *Driver) {
			b.Inject(twin.Fault{Stall: true, After: 8})
			_ = d.dma.start(0, 16)
			_, _ = d.dma.finish(t.Context())
			_ = d.dma.reset()
			b.Core().Write(regs.Enable, 0)
			b.Core().Write(regs.Enable, 1)
		},
	} {
		b, d := openTwin(t)
		misuse(b, d)
		if knownVector(t.Context(), t, d, 16) == nil {
			t.Errorf("%s went unpunished", name)
		}
	}
	memory := twin.Digital().Memory()
	memory.Words()[0] = 7
	if err := memory.Receive(0, 1); err != nil || memory.Words()[0] == 7 {
		t.Errorf("a write reached the device without a sync (%v)", err)
	}
}

// altered is a board on which some registers read differently.
type altered struct {
	board.Board
	core, dma map[uint32]uint32
}

type overlay struct {
	board.Registers
	values map[uint32]uint32
}

func (a altered) Core() board.Registers { return overlay{a.Board.Core(), a.core} }
func (a altered) DMA() board.Registers  { return overlay{a.Board.DMA(), a.dma} }

func (o overlay) Read(offset uint32) uint32 {
	if value, ok := o.values[offset]; ok {
		return value
	}
	return o.Registers.Read(offset)
}

func TestOpenRefusesAnotherFabric(t *testing.T) {
	for words, b := range map[string]altered{
		"lightloop.bit":  {core: map[uint32]uint32{regs.ID: 0}},
		"is version 99":  {core: map[uint32]uint32{regs.Version: 99}},
		"scatter-gather": {dma: map[uint32]uint32{axidma.Status: axidma.ScatterGather}},
		"out of reset":   {dma: map[uint32]uint32{axidma.Control: axidma.Reset}},
		"stays halted":   {dma: map[uint32]uint32{axidma.S2MM + axidma.Status: axidma.Halted}},
	} {
		b.Board = twin.Digital()
		if _, err := Open(b); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want an error with %q", err, words)
		}
	}
}

func TestRefusedSettingsAreErrors(t *testing.T) {
	_, d := openTwin(t)
	good := Loop{Delay: 16, Taps: []int16{1}}
	for _, bad := range []Loop{{Taps: good.Taps}, {Delay: 16}, {Delay: 16, Taps: make([]int16, regs.MaxTaps+1)}, {Delay: 16, Taps: good.Taps, Gain: 1 << 20}} {
		if d.SetLoop(bad) == nil {
			t.Errorf("delay %d, %d taps and gain %d were accepted", bad.Delay, len(bad.Taps), bad.Gain)
		}
		if err := d.SetLoop(good); err != nil {
			t.Error(err)
		}
	}
	if d.SetPath(Path{Modulator: true, Latency: 2}) == nil || d.SetTrim(Trim{Gain: 1 << 20}) == nil {
		t.Error("a modulator that is not there, or a trim out of range, was accepted")
	}
}

func TestStateKeepsTheNewestValues(t *testing.T) {
	s := State{Filtered: []int16{1, 2, 3}, Raw: []int16{4}, Inputs: []int16{5, 6}}
	s.Advance([]uint32{7, 8}, []uint32{10<<16 | 11, 12<<16 | 13})
	if got := slices.Concat(s.Filtered, s.Raw, s.Inputs); !slices.Equal(got, []int16{3, 10, 12, 13, 7, 8}) {
		t.Errorf("the state is %v", got)
	}
}
