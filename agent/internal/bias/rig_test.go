package bias_test

import (
	"context"
	"math"
	"testing"
	"time"

	"github.com/lightloop/lightloop/agent/internal/bias"
	"github.com/lightloop/lightloop/agent/internal/board/twin"
	"github.com/lightloop/lightloop/agent/internal/board/twin/optics"
	"github.com/lightloop/lightloop/agent/internal/fabric"
	"github.com/lightloop/lightloop/agent/internal/regs"
)

// rig is a lock on a twin whose true values the test can see.
type rig struct {
	testing.TB
	optics *optics.Optics
	board  *twin.Board
	driver *fabric.Driver
	lock   *bias.Lock
}

func must(t testing.TB, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}

// trials is a tenth as many under -short, which the emulators and the race detector use.
func trials(count uint64) uint64 {
	if testing.Short() {
		return count / 10
	}
	return count
}

func preset(t testing.TB, name string) optics.Bench {
	b, err := optics.Load(name)
	must(t, err)
	return b
}

func newRig(t testing.TB, b optics.Bench, seed uint64, opts bias.Options) *rig {
	r := &rig{TB: t, optics: optics.New(b, seed)}
	r.board = twin.Bench("twin", r.optics)
	var err error
	r.driver, err = fabric.Open(r.board)
	must(t, err)
	r.lock, err = bias.Start(context.Background(), r.driver, opts)
	must(t, err)
	return r
}

// miss is how far the agent's picture is from the truth.
type miss struct{ phase, power, dark, vpi float64 }

// miss judges Point, rounded to a code as OFFSET is, and the trim registers.
func (r *rig) miss() miss {
	truth, point := r.optics.Truth(), r.lock.Point()
	offset := math.Round((math.Pi/4 - point.Phase) * point.CodesPerRadian)
	gain := float64(int32(r.board.Core().Read(regs.TrimGain))) / (1 << regs.GainShift)
	trimOffset := float64(int32(r.board.Core().Read(regs.TrimOffset)))
	return miss{
		phase: math.Remainder(truth.Phase+offset/truth.CodesPerRadian-math.Pi/4, math.Pi),
		power: gain*truth.Span/regs.LightSpan - 1,
		dark:  (gain*truth.Dark+trimOffset)/regs.LightSpan + 0.5,
		vpi:   point.CodesPerRadian/truth.CodesPerRadian - 1,
	}
}

// transfer is what became of some rows.
type transfer struct {
	ended   time.Duration // the last row
	flagged bool
	misses  [2]miss // at the first row and the last
}

// transfer does what the shared loop does around so many samples. The lock never sees their
// replies, so only their time is simulated.
func (r *rig) transfer(samples int) transfer {
	ctx := context.Background()
	must(r, r.lock.Maintain(ctx))
	held := r.lock.Holds()
	var t transfer
	t.misses[0] = r.miss()
	count := r.lock.Probes(r.driver.Beats()[:bias.MaxProbes], samples)
	r.optics.Sleep(time.Duration(samples+int(r.board.Core().Read(regs.Replay))) * time.Microsecond)
	t.misses[1], t.ended = r.miss(), r.optics.Now()
	var replies []uint32
	if count > 0 {
		must(r, r.driver.Start(0, count))
		var err error
		replies, err = r.driver.Finish(ctx)
		must(r, err)
	}
	r.lock.Observe(replies)
	t.flagged = !held || !r.lock.Holds()
	return t
}

// record sums up many transfers. The misses are those of unflagged ones.
type record struct {
	rms                miss
	worst              float64 // phase
	transfers, flagged int
	share              float64 // of the time that did not go to rows, by the twin's clock
}

// run keeps the loop busy until the twin's clock reads so many seconds.
func (r *rig) run(until float64, samples int) record {
	var rec record
	began := r.optics.Now()
	for r.optics.Now().Seconds() < until {
		t := r.transfer(samples)
		rec.transfers++
		if t.flagged {
			rec.flagged++
			continue
		}
		for _, m := range t.misses {
			rec.worst = max(rec.worst, math.Abs(m.phase))
			rec.rms = miss{rec.rms.phase + m.phase*m.phase, rec.rms.power + m.power*m.power, rec.rms.dark + m.dark*m.dark, rec.rms.vpi + m.vpi*m.vpi}
		}
	}
	root := func(sum float64) float64 { return math.Sqrt(sum / float64(2*(rec.transfers-rec.flagged))) }
	rec.rms = miss{root(rec.rms.phase), root(rec.rms.power), root(rec.rms.dark), root(rec.rms.vpi)}
	rec.share = 1 - float64(rec.transfers)*float64(samples)/float64((r.optics.Now()-began).Microseconds())
	return rec
}
