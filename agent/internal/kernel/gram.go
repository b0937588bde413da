package kernel

// Gram sums the columns of int16 rows, and their products in pairs, exactly. It holds 2³³-1 rows.
type Gram struct {
	sums, products []int64
}

// NewGram returns empty sums for rows of the given width.
func NewGram(width int) *Gram {
	return &Gram{make([]int64, width), make([]int64, width*width)}
}

// Add takes any number of whole rows.
func (g *Gram) Add(rows []int16) {
	for w := len(g.sums); len(rows) > 0; rows = rows[w:] {
		for i, a := range rows[:w] {
			g.sums[i] += int64(a)
			p := g.products[i*w+i:][:w-i]
			for j, b := range rows[i:w] {
				p[j] += int64(a) * int64(b)
			}
		}
	}
}

// Sums returns the sum of each column.
func (g *Gram) Sums() []int64 { return g.sums }

// Products returns the summed products of column i with itself and each later column.
func (g *Gram) Products(i int) []int64 { w := len(g.sums); return g.products[i*w+i:][:w-i] }

// Reset forgets all rows.
func (g *Gram) Reset() { clear(g.sums); clear(g.products) }
