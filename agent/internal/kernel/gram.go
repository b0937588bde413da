package kernel

const (
	gramBand  = 12  // columns whose products are stored, and computed, together
	gramDepth = 128 // pairs of rows in a block: 256 products of a sample and a byte fit 32 bits
)

// Gram sums the columns of int16 rows, and their products in pairs, exactly. It holds 2³³-1 rows.
//
// Rows wait in a block, joined two by two. A last column of ones makes the sums into products too.
type Gram struct {
	width  int
	cols   int      // width, the ones, and zeros up to a whole vector
	stride int      // of block
	block  []uint32 // gramDepth pairs of rows
	depth  int      // pairs in block
	single []int16  // a row that waits for its partner, if any
	bands  [][]int64
}

func roundUp(n, multiple int) int { return (n + multiple - 1) / multiple * multiple }

// NewGram returns empty sums for rows of the given width.
func NewGram(width int) *Gram {
	g := &Gram{width: width, cols: roundUp(width+1, gramLanes), single: make([]int16, 0, width)}
	g.stride = roundUp(width+gramBand, 16) | 16 // An odd number of lines spreads a column over the cache.
	g.block = make([]uint32, gramDepth*g.stride)
	for k := range gramDepth {
		g.block[k*g.stride+width] = 1<<16 | 1
	}
	for i := 0; i < width; i += gramBand {
		g.bands = append(g.bands, make([]int64, gramBand*(g.cols-bandStart(i))))
	}
	return g
}

// bandStart returns the first column that is multiplied with column i.
func bandStart(i int) int { return (i - i%gramBand) &^ (gramLanes - 1) }

// Add takes any number of whole rows.
func (g *Gram) Add(rows []int16) {
	if len(g.single) > 0 && len(rows) > 0 {
		g.addPair(g.single, rows)
		rows = rows[g.width:]
	} else if len(rows) == 0 {
		return
	}
	for ; len(rows) > g.width; rows = rows[2*g.width:] {
		g.addPair(rows, rows[g.width:])
	}
	g.single = append(g.single[:0], rows...)
}

func (g *Gram) addPair(first, second []int16) {
	Join(g.block[g.depth*g.stride:][:g.width], first, second)
	if g.depth++; g.depth == gramDepth {
		g.multiply()
	}
}

func (g *Gram) multiply() {
	for n, band := range g.bands {
		start := bandStart(n * gramBand)
		a, b, cols := g.block[n*gramBand:], g.block[start:], g.cols-start
		if gramVector(band, a, b, cols, g.stride, g.depth) == 0 {
			gramPlain(band, a, b, cols, g.stride, g.depth)
		}
	}
	g.depth = 0
}

func gramPlain(sums []int64, a, b []uint32, cols, stride, depth int) {
	for k := range depth {
		for i, x := range a[k*stride:][:gramBand] {
			first, second, row := int64(int16(x)), int64(int16(x>>16)), sums[i*cols:][:cols]
			for j, y := range b[k*stride:][:cols] {
				row[j] += first*int64(int16(y)) + second*int64(int16(y>>16))
			}
		}
	}
}

// Column returns the sum of column i, and its summed products with itself and each later column.
// The slice is g's own.
func (g *Gram) Column(i int) (sum int64, products []int64) {
	if len(g.single) > 0 {
		g.Add(make([]int16, g.width))
	}
	if g.depth > 0 {
		g.multiply()
	}
	start := bandStart(i)
	row := g.bands[i/gramBand][i%gramBand*(g.cols-start):]
	return row[g.width-start], row[i-start : g.width-start]
}

// Reset forgets all rows.
func (g *Gram) Reset() {
	g.depth, g.single = 0, g.single[:0]
	for _, band := range g.bands {
		clear(band)
	}
}
