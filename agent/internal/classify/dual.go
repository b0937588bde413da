package classify

import (
	"math"
	"slices"

	"github.com/lightloop/lightloop/agent/internal/kernel"
	"github.com/lightloop/lightloop/agent/internal/readout"
)

// penalties are the ridge's choices, for features scaled by balance.
var penalties = []float64{0.003, 0.01, 0.03, 0.1, 0.3, 1}

// freeIntercept is the square of a constant feature, so large that the penalty hardly touches its weight.
const freeIntercept = 100

// balance gives each feature a squared scale, such that each kind has the same summed variance and all have 1.
func balance(kinds []int, variance func(feature int) float64) []float64 {
	var scales []float64
	for _, count := range kinds {
		total := 1.0 // a code squared, so that a kind that never varies divides nothing by zero
		for f := range count {
			total += variance(len(scales) + f)
		}
		scales = append(scales, slices.Repeat([]float64{1 / total / float64(len(kinds))}, count)...)
	}
	return scales
}

// dual is ridge regression on the items' inner products. That is the smaller problem when there are
// fewer items than features, and it gives every leave-one-out score at once.
type dual struct {
	features     [][]int16 // by item
	entries      []entry
	classes      int
	mean, scales []float64     // by feature
	products     kernel.Matrix // its upper triangle
}

func newDual(features [][]int16, entries []entry, classes int, kinds []int) *dual {
	n, width := len(features), len(features[0])
	d := &dual{features: features, entries: entries, classes: classes, mean: make([]float64, width)}
	squares := make([]float64, width)
	for _, item := range features {
		for f, x := range item {
			d.mean[f] += float64(x)
			squares[f] += float64(x) * float64(x)
		}
	}
	kernel.Scale(d.mean, 1/float64(n))
	d.scales = balance(kinds, func(f int) float64 { return squares[f]/float64(n) - d.mean[f]*d.mean[f] })

	const band = 256 // features at a time
	d.products.Resize(n, n)
	var columns kernel.Matrix
	for from := 0; from < width; from += band {
		columns.Resize(min(band, width-from), n)
		for k := range columns.Rows {
			f, column := from+k, columns.Row(k)
			scale := math.Sqrt(d.scales[f])
			for i, item := range features {
				column[i] = (float64(item[f]) - d.mean[f]) * scale
			}
		}
		kernel.RankUpdate(d.products, 1, columns)
	}
	return d
}

// solve factors the products, in u, under a penalty. It gives each item's coefficient for each class.
func (d *dual) solve(u kernel.Matrix, penalty float64) ([][]float64, error) {
	for i := range u.Rows {
		row := u.Row(i)[i:]
		for j, product := range d.products.Row(i)[i:] {
			row[j] = product + freeIntercept
		}
		row[0] += penalty
	}
	if !kernel.Cholesky(u) {
		return nil, readout.ErrSingular
	}
	coefficients := make([][]float64, d.classes)
	for class := range coefficients {
		coefficients[class] = make([]float64, u.Rows)
	}
	for i, e := range d.entries {
		coefficients[e.class][i] = 1
	}
	for _, c := range coefficients {
		kernel.Solve(u, c)
	}
	return coefficients, nil
}

// validation is how a penalty did on items that each fit left out.
type validation struct {
	penalty float64
	miss    float64     // the mean squared distance of the scores from their targets
	scores  [][]float64 // by item, then class
}

// validate gives the penalty with the least leave-one-out error. Leaving an item out moves its scores
// from their targets by its coefficients over its diagonal element of the inverse.
func (d *dual) validate() (validation, error) {
	n := len(d.entries)
	var u kernel.Matrix
	u.Resize(n, n)
	best, work := validation{miss: math.Inf(1)}, make([]float64, n)
	for _, penalty := range penalties {
		coefficients, err := d.solve(u, penalty)
		if err != nil {
			return best, err
		}
		v := validation{penalty: penalty}
		for i, e := range d.entries {
			scores, inverse := make([]float64, d.classes), inverseDiagonal(u, i, work)
			for class := range scores {
				scores[class] = -coefficients[class][i] / inverse
			}
			v.miss += kernel.Dot(scores, scores) / float64(n)
			scores[e.class]++
			v.scores = append(v.scores, scores)
		}
		if v.miss < best.miss {
			best = v
		}
	}
	return best, nil
}

// inverseDiagonal gives element (i, i) of the inverse of UᵀU: the squared length of row i of U's inverse.
func inverseDiagonal(u kernel.Matrix, i int, work []float64) float64 {
	clear(work[i:])
	work[i] = 1
	for k := i; k < u.Rows; k++ {
		row := u.Row(k)
		work[k] /= row[k]
		kernel.Axpy(work[k+1:], -work[k], row[k+1:])
	}
	return kernel.Dot(work[i:], work[i:])
}

// readout uses up the products.
func (d *dual) readout(penalty float64) (Readout, error) {
	coefficients, err := d.solve(d.products, penalty)
	if err != nil {
		return Readout{}, err
	}
	r := Readout{Intercept: make([]float64, d.classes)}
	for range d.classes {
		r.Weights = append(r.Weights, make([]float64, len(d.mean)))
	}
	row := make([]float64, len(d.mean))
	for i, item := range d.features {
		for f, x := range item {
			row[f] = (float64(x) - d.mean[f]) * d.scales[f]
		}
		for class, c := range coefficients {
			kernel.Axpy(r.Weights[class], c[i], row)
			r.Intercept[class] += freeIntercept * c[i]
		}
	}
	for class, weights := range r.Weights {
		r.Intercept[class] -= kernel.Dot(weights, d.mean)
	}
	return r, nil
}
