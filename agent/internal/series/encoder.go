package series

import (
	"math"
	"slices"

	"github.com/lightloop/lightloop/agent/api"
)

// Recent is what an Encoder remembers between rows.
type Recent struct {
	Codes   []float64 `json:"codes"`   // the last Lags input rows on their grids, unclipped
	Warming int       `json:"warming"` // rows still to be flagged so
	Clipped int       `json:"clipped"`
}

// Encoder turns raw rows into the reservoir's drive and the readout's lags. A missing value
// repeats the one before it.
type Encoder struct {
	model  *Model
	grids  []Grid
	recent Recent

	// Of the last Encode. codes and clipped start with the Lags rows before it.
	drive   []float32
	codes   []float64
	clipped []int16
	flags   []api.Flag
}

// NewEncoder starts a run.
func NewEncoder(m *Model) *Encoder {
	e := &Encoder{model: m}
	for _, scale := range m.Scales[:len(m.Shape.Inputs)] {
		e.grids = append(e.grids, scale.Grid())
	}
	e.Reset()
	return e
}

// Reset starts another run, whose past is taken to be the mean.
func (e *Encoder) Reset() {
	means := make([]float64, len(e.grids))
	for c, grid := range e.grids {
		means[c] = grid.Code(e.model.Scales[c].Mean)
	}
	e.recent = Recent{Codes: slices.Repeat(means, e.model.Design.Lags), Warming: e.model.Warmup}
}

// Encode takes rows of the given width, whose first columns are the inputs. The frame has no
// states, and is valid until the next call.
func (e *Encoder) Encode(rows []float64, width int) Frame {
	channels, count, past := len(e.grids), len(rows)/width, len(e.recent.Codes)
	e.drive, e.flags = resize(e.drive, count*channels), resize(e.flags, count)
	e.codes, e.clipped = resize(e.codes, past+count*channels), resize(e.clipped, past+count*channels)
	for i, code := range e.recent.Codes {
		e.codes[i], e.clipped[i] = code, clip(code)
	}
	for r := range count {
		e.flags[r] = e.encodeRow(rows[r*width:][:channels], r*channels)
	}
	copy(e.recent.Codes, e.codes[count*channels:])
	return Frame{Rows: count, Flags: e.flags, codes: e.codes[channels:], clipped: e.clipped[channels:], stride: channels}
}

func (e *Encoder) encodeRow(row []float64, at int) (flag api.Flag) {
	newest := at + len(e.recent.Codes)
	for c, v := range row {
		grid, code := e.grids[c], e.codes[newest+c-len(row)]
		if Present(v) {
			code = grid.Code(v)
		} else {
			flag |= api.Missing
		}
		clipped := clip(code)
		if float64(clipped) != code {
			e.recent.Clipped = e.model.Design.Lags
		}
		e.codes[newest+c], e.clipped[newest+c] = code, clipped
		e.drive[at+c] = e.model.Scales[c].Drive(grid.Middle+float64(grid.Step*float64(clipped)), e.model.Design.Input)
	}
	if e.recent.Clipped > 0 {
		e.recent.Clipped--
		flag |= api.Clipped
	}
	if e.recent.Warming > 0 {
		e.recent.Warming--
		flag |= api.Warming
	}
	return flag
}

// Drive is the reservoir's input rows for the last Encode.
func (e *Encoder) Drive() []float32 { return e.drive }

func clip(code float64) int16 { return int16(clamp(code, -math.MaxInt16, math.MaxInt16)) }

func resize[T any](values []T, count int) []T { return slices.Grow(values[:0], count)[:count] }

// Frame is the features of consecutive rows.
type Frame struct {
	First, Rows int // among the rows given
	Flags       []api.Flag
	States      []int16

	// Each row's lags are a window of these, and the next row's start stride later.
	codes   []float64
	clipped []int16
	stride  int

	raw    []float64 // the rows as given
	width  int
	guards []Guard // the runner's
}

func (f Frame) slice(first, rows int) Frame {
	return Frame{First: first, Rows: rows, Flags: f.Flags[first:][:rows],
		codes: f.codes[first*f.stride:], clipped: f.clipped[first*f.stride:], stride: f.stride}
}

// Features writes row r's states and lags, which must fill dst.
func (f Frame) Features(dst []int16, r int) {
	nodes := len(f.States) / f.Rows
	copy(dst, f.States[r*nodes:][:nodes])
	copy(dst[nodes:], f.clipped[r*f.stride:])
}
