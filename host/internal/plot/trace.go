package plot

import "math"

// Trace draws a target, its prediction and the residue, as the paper's figures do. The residue is
// over the target's mean, or over its deviation where the mean is the smaller. NaN is unknown.
func Trace(path, title string, actual, prediction []float64) error {
	var count, sum, squares float64
	for _, v := range actual {
		if !math.IsNaN(v) {
			count, sum, squares = count+1, sum+v, squares+v*v
		}
	}
	size, label := sum/count, "residue / mean"
	if deviation := math.Sqrt(squares/count - size*size); deviation > math.Abs(size) {
		size, label = deviation, "residue / deviation"
	}
	residue := make([]float64, len(actual))
	for i, v := range actual {
		residue[i] = (v - prediction[i]) / size
	}
	return Save(path,
		Panel{Title: title, Series: []Series{{Label: "target", Y: actual}, {Label: "prediction", Y: prediction, Style: Dashed}}},
		Panel{XLabel: "rows from the first shown", YLabel: label, Series: []Series{{Y: residue}}})
}
