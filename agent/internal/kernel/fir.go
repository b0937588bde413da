package kernel

import "math"

const (
	tapBits  = 14   // after the binary point
	firBlock = 1024 // outputs at a time
	firSpare = 34   // samples that the vector form may touch past either buffer's end
)

// FIR is the fabric's filter. It is for one goroutine at a time.
type FIR struct {
	weights []int32 // the taps in the samples' order, oldest first
	steps   []int32 // the same for the vector form: see schedule
	in, out []int16 // with room to spare
}

// NewFIR prepares Q2.14 taps, of which the first multiplies the newest sample.
func NewFIR(taps []int16) *FIR {
	f := &FIR{weights: make([]int32, len(taps))}
	for j, tap := range taps {
		f.weights[len(taps)-1-j] = int32(tap)
	}
	return f
}

// Apply fills dst from len(dst)+len(taps)-1 samples, oldest first, and counts the clamps.
func (f *FIR) Apply(dst, x []int16) (clipped int) {
	if len(f.weights) == 1 {
		return Affine(dst, x, nil, 2*f.weights[0], 0)
	}
	i := 0
	if level > plain && len(dst) > 1 { // One output is not worth a schedule.
		i, clipped = f.applyVector(dst, x)
	}
	for ; i < len(dst); i++ {
		var sum [1]int64
		Dots(sum[:], x[i:], 0, f.weights)
		sample, clamps := saturate((sum[0] + 1<<(tapBits-1)) >> tapBits)
		dst[i], clipped = sample, clipped+clamps
	}
	return clipped
}

func (f *FIR) applyVector(dst, x []int16) (done, clipped int) {
	history := len(f.weights) - 1
	if f.steps == nil {
		f.steps = schedule(f.weights)
		f.in, f.out = make([]int16, history+firBlock+firSpare), make([]int16, firBlock+firSpare)
	}
	for done < len(dst) {
		n := min(len(dst)-done, firBlock)
		copy(f.in, x[done:done+history+n])
		n, clamps := firVector(f.out[:n], f.in, f.steps)
		if n == 0 {
			break
		}
		done, clipped = done+copy(dst[done:], f.out[:n]), clipped+clamps
	}
	return done, clipped
}

// schedule lists the vector form's work as runs whose sums cannot overflow 32 bits. A run is a count and then
// that many steps, and a count of 0 ends the list. A step is an offset into the samples, the two weights that
// even outputs give to the pair of samples there, and the two that odd outputs give. Zeros cost no step.
func schedule(weights []int32) []int32 {
	padded := append(append([]int32{0}, weights...), 0, 0)
	steps, run := []int32{0}, 0
	var evenLoad, oddLoad int32
	add := func(offset int, before, at, after int32) {
		even, odd := magnitude(at)+magnitude(after), magnitude(before)+magnitude(at)
		if even+odd == 0 && offset > 0 {
			return
		}
		if max(evenLoad+even, oddLoad+odd) > math.MaxUint16 {
			steps, run, evenLoad, oddLoad = append(steps, 0), len(steps), 0, 0
		}
		steps = append(steps, int32(offset), at&0xffff|after<<16, before&0xffff|at<<16)
		steps[run]++
		evenLoad, oddLoad = evenLoad+even, oddLoad+odd
	}
	for j := 0; j <= len(weights); j += 2 {
		before, at, after := padded[j], padded[j+1], padded[j+2]
		if at == math.MinInt16 { // Two of these would overflow within one step.
			add(j, 0, at, 0)
			at = 0
		}
		add(j, before, at, after)
	}
	return append(steps, 0)
}

func magnitude(v int32) int32 { return max(v, -v) }
