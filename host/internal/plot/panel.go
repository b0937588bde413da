package plot

import (
	"image/color"
	"math"

	gonum "gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lightloop/lightloop/host/internal/output"
)

// Panel is one pair of axes.
type Panel struct {
	Title, XLabel, YLabel string
	LogX, LogY            bool
	Series                []Series
}

// Series is one curve. A value that the axes cannot show, such as NaN, breaks the line.
type Series struct {
	Label string    // for the legend; empty leaves it out
	X, Y  []float64 // a nil X counts from 1
	Style Style
}

// Style is how a series is drawn.
type Style int

// The styles.
const (
	Line Style = iota
	Dashed
	Points
	LinePoints
)

// colours is Okabe and Ito's palette, which colour-blind readers can tell apart.
var colours = []color.RGBA{
	{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255},
	{230, 159, 0, 255}, {86, 180, 233, 255}, {0, 0, 0, 255},
}

// Save draws the panels one above another.
func Save(path string, panels ...Panel) error {
	plots := make([][]*gonum.Plot, len(panels))
	for i, panel := range panels {
		plots[i] = []*gonum.Plot{panel.plot()}
	}
	height := vg.Length(4+7*len(panels)) * vg.Centimeter
	return save(path, height, func(page draw.Canvas) {
		tiles := gonum.Align(plots, draw.Tiles{Rows: len(panels), Cols: 1, PadY: margin}, page)
		for i := range plots {
			plots[i][0].Draw(tiles[i][0])
		}
	})
}

func (panel Panel) plot() *gonum.Plot {
	p := newPlot(panel.Title, panel.XLabel, panel.YLabel)
	grid := plotter.NewGrid()
	grid.Horizontal.Color, grid.Vertical.Color = color.Gray{230}, color.Gray{230}
	p.Add(grid)
	labels := 0
	for i, s := range panel.Series {
		var key []gonum.Thumbnailer
		for _, run := range panel.runs(s) {
			key = s.Style.add(p, run, colours[i%len(colours)])
		}
		if s.Label != "" && key != nil {
			p.Legend.Add(output.Printable(s.Label), key...)
			labels++
		}
	}
	p.Legend.Top = true
	scale(&p.X, panel.LogX, 0)
	scale(&p.Y, panel.LogY, min(0.1*float64(labels), 0.6))
	return p
}

// scale sets an axis's kind, and extends it by a share of its range to make room for the legend.
func scale(axis *gonum.Axis, log bool, room float64) {
	switch {
	case axis.Min > axis.Max: // nothing was drawn
	case log:
		axis.Scale, axis.Tick.Marker = gonum.LogScale{}, gonum.LogTicks{Prec: -1}
		axis.Max *= 1.05 * math.Pow(axis.Max/axis.Min, room)
		axis.Min /= 1.05
	default:
		axis.Max += room * (axis.Max - axis.Min)
	}
}

// runs cuts a series into stretches of points that the axes can show.
func (panel Panel) runs(s Series) []plotter.XYs {
	var runs []plotter.XYs
	broken := true
	for i, y := range s.Y {
		x := float64(i + 1)
		if s.X != nil {
			x = s.X[i]
		}
		if !shows(x, panel.LogX) || !shows(y, panel.LogY) {
			broken = true
			continue
		}
		if broken {
			runs, broken = append(runs, nil), false
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], plotter.XY{X: x, Y: y})
	}
	return runs
}

func shows(v float64, log bool) bool {
	return !math.IsNaN(v) && !math.IsInf(v, 0) && (!log || v > 0)
}

// add draws the points on p, and returns their key for the legend.
func (style Style) add(p *gonum.Plot, points plotter.XYs, colour color.Color) (key []gonum.Thumbnailer) {
	if style != Points {
		line := &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: colour, Width: 1}}
		if style == Dashed {
			line.Dashes = []vg.Length{4, 3}
		}
		p.Add(line)
		key = append(key, line)
	}
	if style == Points || style == LinePoints {
		dots := &plotter.Scatter{XYs: points, GlyphStyle: draw.GlyphStyle{Color: colour, Radius: 2, Shape: draw.CircleGlyph{}}}
		p.Add(dots)
		key = append(key, dots)
	}
	return key
}
