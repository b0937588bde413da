// Package plot draws the commands' figures with gonum/plot: stacked panels of
// lines and points, and heat maps. The file's extension chooses PNG, SVG or PDF.
package plot

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	gonum "gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lightloop/lightloop/host/internal/output"
)

const (
	pageWidth = 24 * vg.Centimeter
	margin    = 3 * vg.Millimeter
)

// Check reports whether a figure could be saved at path, so that a command can
// refuse before it does any work. The empty path, for no figure, passes.
func Check(path string) error {
	if path == "" {
		return nil
	}
	if !slices.Contains([]string{"png", "svg", "pdf"}, format(path)) {
		return fmt.Errorf("cannot plot to %s: end the name in .png, .svg or .pdf", path)
	}
	file, err := output.Create(path)
	if err != nil {
		return err
	}
	file.Discard()
	return nil
}

func format(path string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
}

// save lets paint fill a page of the given height, and writes it to path.
func save(path string, height vg.Length, paint func(draw.Canvas)) error {
	page, err := draw.NewFormattedCanvas(pageWidth, height, format(path))
	if err != nil {
		return fmt.Errorf("plotting to %s: %w", path, err)
	}
	paint(draw.Crop(draw.New(page), margin, -margin, margin, -margin))
	file, err := output.Create(path)
	if err != nil {
		return err
	}
	defer file.Discard()
	if _, err := page.WriteTo(file); err != nil {
		return fmt.Errorf("plotting to %s: %w", path, err)
	}
	return file.Commit()
}

func newPlot(title, xLabel, yLabel string) *gonum.Plot {
	p := gonum.New()
	p.Title.Text = output.Printable(title)
	p.X.Label.Text = output.Printable(xLabel)
	p.Y.Label.Text = output.Printable(yLabel)
	return p
}
