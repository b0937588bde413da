package bench

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/host/internal/plot"
)

func init() {
	Tasks["channel"] = Task{"Nonlinear channel equalisation at 28 dB, learned online; then with a channel that changes", 1, nil, channelTask}
}

const (
	channelSNR    = 28 // dB
	channelMemory = 1000
	// Every symbol is decided before it is learned. The first are not scored.
	settlingSymbols = 5000
	steadySymbols   = 1_000_000

	// The errors after all changes are pooled in bins, so that each bin can resolve a rate of 1e-3.
	channelChanges = 20
	changeSymbols  = 10_000
	binSymbols     = 1000
	recoveredRate  = 1e-3

	// channelDesign has a short memory and a gentle nonlinearity. It was chosen on seeds from 100 up.
	channelDesign = "input_scale = 0.2\nnode_bias = 0.3\nmask = \"uniform\"\n"
)

// channel is a filter, from two symbols ahead to seven behind, and then a cubic.
type channel struct {
	taps            [10]float64
	square, cubical float64
}

// channels are that of Jaeger and Haas (Science 304, 2004), and one with other echoes and the
// opposite distortion.
var channels = [2]channel{
	{[10]float64{0.08, -0.12, 1, 0.18, -0.1, 0.091, -0.05, 0.04, 0.03, 0.01}, 0.036, -0.011},
	{[10]float64{-0.08, 0.12, 1, -0.18, 0.1, 0.091, 0.05, -0.04, 0.03, 0.01}, -0.036, -0.011},
}

// transmitter makes rows of the received signal u(n) and the symbol d(n − 2).
type transmitter struct {
	random  *rand.Rand
	symbols [10]float64 // d(n + 2) first
}

// send gives rows through a channel, with white noise channelSNR below their variance.
func (t *transmitter) send(c channel, count int) (rows []float64) {
	clean := make([]float64, count)
	for n := range clean {
		copy(t.symbols[1:], t.symbols[:])
		t.symbols[0] = float64(2*t.random.IntN(4) - 3)
		q := floats.Dot(c.taps[:], t.symbols[:])
		clean[n] = q + c.square*q*q + c.cubical*q*q*q
		rows = append(rows, clean[n], t.symbols[4])
	}
	noise := stat.StdDev(clean, nil) * math.Pow(10, -channelSNR/20.0)
	for n := range clean {
		rows[2*n] += noise * t.random.NormFloat64()
	}
	return rows
}

func channelTask(ctx context.Context, s Setup) (Report, error) {
	var rates []float64
	bins := make([]float64, changeSymbols/binSymbols)
	for run := range s.Runs {
		rate, err := equalise(ctx, s, run, bins)
		if err != nil {
			return Report{}, err
		}
		rates = append(rates, rate)
	}
	floats.Scale(1/float64(s.Runs*channelChanges*binSymbols), bins)
	recovered := len(bins)
	for recovered > 0 && bins[recovered-1] < recoveredRate {
		recovered--
	}
	report := summarise("symbol_error_rate", rates)
	report.Details = map[string]float64{"snr_db": channelSNR, "symbols": steadySymbols, "changes": channelChanges,
		"rate_just_after_change": bins[0], "rate_4000_to_5000_after_change": bins[5000/binSymbols-1]}
	if recovered < len(bins) {
		report.Details["symbols_to_recover"] = float64(recovered * binSymbols)
	}
	if s.Plot == "" {
		return report, nil
	}
	centres := floats.Span(make([]float64, len(bins)), binSymbols/2, changeSymbols-binSymbols/2)
	return report, plot.Save(s.Plot, plot.Panel{Title: "After a change of channel", XLabel: "symbols", YLabel: "symbol error rate", LogY: true,
		Series: []plot.Series{{X: centres, Y: bins, Style: plot.LinePoints}}})
}

// equalise gives one run's error rate on the steady channel, and adds its errors after changes to the bins.
func equalise(ctx context.Context, s Setup, run int, bins []float64) (rate float64, err error) {
	blank := api.Blank{Shape: api.Shape{Inputs: []string{"u"}, Targets: []string{"d"}}, Plan: s.Plan}
	if blank.Seed += uint64(run); blank.Design == "" {
		blank.Design = channelDesign
	}
	job, err := s.Client.Open(ctx, "stream", api.Stream{New: &blank, Learn: true, Memory: channelMemory})
	if err != nil {
		return 0, err
	}
	source := transmitter{random: rand.New(rand.NewPCG(blank.Seed, 28))}
	const changesFrom, total = settlingSymbols + steadySymbols, settlingSymbols + steadySymbols + channelChanges*changeSymbols
	for first := 0; first < total; first += settlingSymbols {
		s.during(run)(api.Progress{Stage: "equalising", Fraction: float64(first) / total})
		c := channels[0]
		if first >= changesFrom {
			c = channels[((first-changesFrom)/changeSymbols+1)%2]
		}
		rows := source.send(c, settlingSymbols)
		answers, err := job.Feed(ctx, api.Chunk{Rows: api.Floats(rows, 2)})
		if err != nil {
			return 0, err
		}
		for i, estimate := range answers.Values.Values(nil) {
			switch n, decided := first+i, min(max(2*math.Floor(estimate/2)+1, -3), 3); {
			case decided == rows[2*i+1] || n < settlingSymbols:
			case n < changesFrom:
				rate += 1.0 / steadySymbols
			default:
				bins[(n-changesFrom)%changeSymbols/binSymbols]++
			}
		}
	}
	_, err = job.Finish(ctx, nil)
	return rate, err
}
