package plot

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"unicode/utf8"

	gonum "gonum.org/v1/plot"
	"gonum.org/v1/plot/palette"
	"gonum.org/v1/plot/palette/moreland"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lightloop/lightloop/host/internal/output"
)

// HeatMap is a grid of values shown as colours, with a scale beside it.
type HeatMap struct {
	Title, XLabel, YLabel string
	ValueLabel            string      // what the colours measure
	Columns, Rows         []string    // the names along each axis; the first row is at the top
	Values                [][]float64 // by row, then column; NaN is grey
	Log                   bool        // colour by the logarithm
	CellFormat            string      // a verb such as "%.2g" writes each value in its cell
}

const (
	barWidth = 2.5 * vg.Centimeter
	maxNames = 25  // along one axis; beyond that only some are shown
	maxText  = 100 // characters that fit side by side below the grid
)

// Save draws the map.
func (h HeatMap) Save(path string) error {
	shades := h.shades()
	p := newPlot(h.Title, h.XLabel, h.YLabel)
	p.Add(cells{h, shades})
	p.X.Tick.Marker, p.Y.Tick.Marker = names(h.Columns), names(h.Rows)
	if crowded(names(h.Columns)) {
		label := &p.X.Tick.Label
		label.Rotation, label.XAlign, label.YAlign = math.Pi/2, draw.XRight, draw.YCenter
	}
	p.Y.Scale = gonum.InvertedScale{Normalizer: gonum.LinearScale{}}

	bar := newPlot(" ", " ", h.ValueLabel)
	bar.Add(&plotter.ColorBar{ColorMap: shades, Vertical: true})
	bar.HideX()
	if h.Log {
		bar.Y.Tick.Marker = gonum.TickerFunc(powerTicks)
	}
	return save(path, 18*vg.Centimeter, func(page draw.Canvas) {
		p.Draw(draw.Crop(page, 0, -barWidth-margin, 0, 0))
		bar.Draw(draw.Crop(page, page.Size().X-barWidth, 0, 0, 0))
	})
}

// level is where v lies on the colour scale.
func (h HeatMap) level(v float64) float64 {
	if h.Log {
		return math.Log10(v)
	}
	return v
}

func (h HeatMap) shades() palette.ColorMap {
	low, high := math.Inf(1), math.Inf(-1)
	for _, row := range h.Values {
		for _, v := range row {
			if shows(v, h.Log) {
				low, high = min(low, h.level(v)), max(high, h.level(v))
			}
		}
	}
	if low > high {
		low, high = 0, 0
	}
	pad := 1e-9 * max(high-low, math.Abs(high), 1e-9) // the map refuses an empty range, and values that round past its ends
	shades := moreland.Kindlmann()
	shades.SetMin(low - pad)
	shades.SetMax(high + pad)
	return shades
}

// cells paints the grid.
type cells struct {
	HeatMap
	shades palette.ColorMap
}

func (g cells) DataRange() (xMin, xMax, yMin, yMax float64) {
	return -0.5, float64(len(g.Columns)) - 0.5, -0.5, float64(len(g.Rows)) - 0.5
}

func (g cells) Plot(c draw.Canvas, p *gonum.Plot) {
	toX, toY := p.Transforms(&c)
	style := p.X.Tick.Label
	style.XAlign, style.YAlign = draw.XCenter, draw.YCenter
	for i, row := range g.Values {
		for j, v := range row {
			x, y := float64(j), float64(i)
			box := vg.Rectangle{Min: vg.Point{X: toX(x - 0.5), Y: toY(y + 0.5)}, Max: vg.Point{X: toX(x + 0.5), Y: toY(y - 0.5)}}
			shade, err := g.shades.At(g.level(v))
			if err != nil || !shows(v, g.Log) {
				shade = color.Gray{200}
			}
			c.SetColor(shade)
			c.Fill(box.Path())
			if g.CellFormat != "" && !math.IsNaN(v) {
				style.Color = ink(shade)
				c.FillText(style, vg.Point{X: toX(x), Y: toY(y)}, fmt.Sprintf(g.CellFormat, v))
			}
		}
	}
}

// ink is black or white, whichever reads better on the background.
func ink(background color.Color) color.Color {
	if color.GrayModel.Convert(background).(color.Gray).Y < 128 {
		return color.White
	}
	return color.Black
}

func names(labels []string) gonum.ConstantTicks {
	var ticks gonum.ConstantTicks
	for i := 0; i < len(labels); i += 1 + (len(labels)-1)/maxNames {
		ticks = append(ticks, gonum.Tick{Value: float64(i), Label: output.Printable(labels[i])})
	}
	return ticks
}

// crowded says whether evenly spaced names would run into each other.
func crowded(ticks []gonum.Tick) bool {
	return slices.ContainsFunc(ticks, func(t gonum.Tick) bool { return (utf8.RuneCountInString(t.Label)+1)*len(ticks) > maxText })
}

// powerTicks labels an axis of logarithms with the values themselves.
func powerTicks(low, high float64) []gonum.Tick {
	const count = 6
	ticks := make([]gonum.Tick, count)
	for i := range ticks {
		level := low + (high-low)*float64(i)/(count-1)
		ticks[i] = gonum.Tick{Value: level, Label: fmt.Sprintf("%.3g", math.Pow(10, level))}
	}
	return ticks
}
