package rtl

import (
	"math"
	"testing"

	"github.com/lightloop/lightloop/agent/internal/board/twin"
	"github.com/lightloop/lightloop/agent/internal/regs"
)

// refuses checks that a write sets REFUSED and leaves the register alone. It clears REFUSED again.
func refuses(t *testing.T, c twin.Core, offset, value uint32) {
	t.Helper()
	before, status := c.Read(offset), c.Read(regs.Status)
	c.Write(offset, value)
	expect(t, c, offset, before)
	expect(t, c, regs.Status, status|regs.StatusRefused)
	c.Write(regs.Status, regs.StatusRefused)
	expect(t, c, regs.Status, status)
}

func TestPowerOn(t *testing.T) {
	conform(t, func(t *testing.T, open opener) {
		const sizes = regs.MaxTaps<<regs.CapabilitiesTapsShift | regs.MaxDelay<<regs.CapabilitiesDelayShift
		c := open(t, nil)
		want := map[uint32]uint32{regs.ID: regs.Identity, regs.Version: regs.Revision, regs.Capabilities: sizes}
		for offset, setting := range regs.Settings {
			want[offset] = uint32(setting.Reset)
		}
		for offset := uint32(0); offset < 0x200; offset += 4 {
			expect(t, c, offset, want[offset])
		}
		refuses(t, c, regs.Modulator, 1)
		expect(t, open(t, new(wire)), regs.Capabilities, sizes|regs.CapabilitiesConverters)
	})
}

func TestSettingsTakeTheirRangeAndNoMore(t *testing.T) {
	conform(t, func(t *testing.T, open opener) {
		c := open(t, new(wire))
		for offset, s := range regs.Settings {
			for _, value := range []int32{s.Min, s.Max} {
				c.Write(offset, uint32(value))
				expect(t, c, offset, uint32(value))
				expect(t, c, regs.Status, 0)
			}
			for _, value := range []int32{s.Min - 1, s.Max + 1, s.Reset + 1<<24, math.MinInt32, math.MaxInt32} {
				refuses(t, c, offset, uint32(value))
			}
		}
		refuses(t, c, regs.Delay, 0)
		for _, index := range []uint32{regs.MaxTaps, 512, 0xFFFF} {
			refuses(t, c, regs.Tap, index<<regs.TapIndexShift)
		}
		for _, offset := range []uint32{regs.ID, regs.SamplesLow, regs.Drains, 0x0C, 0x8000 + regs.Gain, regs.Window - 4} {
			refuses(t, c, offset, 1)
		}
	})
}

func TestNothingChangesInMidRun(t *testing.T) {
	conform(t, func(t *testing.T, open opener) {
		c, d := open(t, new(wire)), openLoop()
		d.program(c)
		begin := func() {
			state := d.state(zero)
			if err := c.Stream(state, make([]uint32, len(state)), false); err != nil {
				t.Fatal(err)
			}
			expect(t, c, regs.Status, regs.StatusBusy)
		}
		begin()
		for offset, s := range regs.Settings {
			if s.Idle {
				refuses(t, c, offset, uint32(s.Max))
			}
		}
		refuses(t, c, regs.Tap, 0)
		c.Write(regs.Status, regs.StatusBusy)
		expect(t, c, regs.Status, regs.StatusBusy)
		same(t, "replies", send(t, c, beat(regs.OpRun, 99)), []uint32{reply(table(99), table(99))})
		expect(t, c, regs.Status, 0)

		begin()
		c.Write(regs.Enable, 0)
		expect(t, c, regs.Status, 0)
		expect(t, c, regs.Delay, regs.MinDelay)
		expect(t, c, regs.SamplesLow, 1)
	})
}

func TestUnknownOpcodeIsEchoedAndFlagged(t *testing.T) {
	conform(t, func(t *testing.T, open opener) {
		c := open(t, nil)
		openLoop().program(c)
		for _, op := range []uint32{regs.OpLoadCode + 1, 8, 0x100, 0xFFFF} {
			same(t, "replies", send(t, c, beat(op, -7)), []uint32{reply(-7, 0)})
			c.Write(regs.Status, regs.StatusRefused)
			expect(t, c, regs.Status, regs.StatusBadOp)
			c.Write(regs.Status, regs.StatusBadOp)
			expect(t, c, regs.Status, 0)
		}
		expect(t, c, regs.SamplesLow, 0)
		expect(t, c, regs.SamplesHigh, 0)
	})
}

func TestMissingSimulatorIsReported(t *testing.T) {
	if _, err := NewCore(t.TempDir()+"/simulator", nil); err == nil {
		t.Fatal("no error")
	}
}
