package rtl

import (
	"math"
	"slices"

	"github.com/lightloop/lightloop/agent/internal/board/twin"
	"github.com/lightloop/lightloop/agent/internal/regs"
)

// plain is docs/fabric.md written out a beat at a time. It shares no code with the twin.
type plain struct {
	design
	converters twin.Converters

	s, x, codes []int16
	counts      counts

	replies  []uint32
	owed     []debt
	ticks    int
	lastCode int16
	running  bool // the last tick was a run beat's
}

// debt is a beat that waits for the reading of a tick.
type debt struct {
	op   uint32
	tick int
}

func round(v int64, bits int) int64 { return (v + 1<<(bits-1)) >> bits }

func sat16(v int64, clips *uint32) int16 {
	clamped := min(max(v, math.MinInt16), math.MaxInt16)
	if clamped != v {
		*clips++
	}
	return int16(clamped)
}

func table(code int16) int16 {
	light := math.Pow(math.Sin(math.Pi/4+math.Pi*float64(code)/65536), 2)
	return int16(math.Round(regs.LightSpan * (light - 0.5)))
}

func (p *plain) packet(beats []uint32) []uint32 {
	p.replies = nil
	for _, b := range beats {
		switch op, data := b>>16, int16(b); op {
		case regs.OpRun:
			p.run(data)
		case regs.OpProbe:
			p.expose(op, data)
		default:
			p.drain()
			p.load(op, data)
		}
	}
	p.drain()
	return p.replies
}

func (p *plain) run(u int16) {
	if p.optical && !p.running {
		for _, code := range p.codes[len(p.codes)-p.replay:] {
			p.tick(code)
		}
	}
	k := len(p.s)
	for _, d := range p.owed {
		if d.op == regs.OpRun {
			k++
		}
	}
	feedback := round(int64(p.gain)*int64(p.s[k-p.delay]), 15)
	code := sat16(feedback+int64(u)+int64(p.offset), &p.counts.dacClips)
	p.codes = append(p.codes, code)
	p.expose(regs.OpRun, code)
}

func (p *plain) expose(op uint32, code int16) {
	if !p.optical {
		p.answer(op, table(code))
		return
	}
	p.owed = append(p.owed, debt{op, p.ticks + p.latency})
	p.tick(code)
	p.running = op == regs.OpRun
}

func (p *plain) tick(code int16) {
	reading := make([]int16, 1)
	p.converters.Convert([]int16{code}, reading)
	if len(p.owed) > 0 && p.owed[0].tick == p.ticks {
		p.answer(p.owed[0].op, reading[0])
		p.owed = slices.Delete(p.owed, 0, 1)
	}
	p.ticks++
	p.lastCode = code
}

func (p *plain) drain() {
	if len(p.owed) == 0 {
		return
	}
	for range p.latency {
		p.tick(p.lastCode)
	}
	p.counts.drains++
	p.running = false
}

func (p *plain) answer(op uint32, r int16) {
	if op == regs.OpProbe {
		p.replies = append(p.replies, reply(r, 0))
		return
	}
	x := sat16(round(int64(p.trimGain)*int64(r), 15)+int64(p.trimOffset), &p.counts.trimClips)
	p.x = append(p.x, x)
	var sum int64
	for j, h := range p.taps {
		sum += int64(h) * int64(p.x[len(p.x)-1-j])
	}
	s := sat16(round(sum, 14), &p.counts.firClips)
	p.s = append(p.s, s)
	p.counts.samples++
	p.replies = append(p.replies, reply(x, s))
}

func (p *plain) load(op uint32, data int16) {
	switch op {
	case regs.OpLoadDelay:
		p.s = append(p.s, data)
	case regs.OpLoadHistory:
		p.x = append(p.x, data)
	case regs.OpLoadCode:
		p.codes = append(p.codes, data)
	}
	p.replies = append(p.replies, reply(data, 0))
}
