package kernel

// The three loops of Lyon's ear. Each advances every channel by one audio sample.

// EarLanes is the number of channels that the ear's vector forms take at a time.
const EarLanes = 8

const (
	// earFloor stands for zero in the rectifiers. A state that decayed towards a true zero would
	// become subnormal, which is a hundred times slower on x86.
	earFloor = 1e-20
	// earLimit is the most that one gain control may take away.
	earLimit = 0.9
)

// Sections holds second-order filters (1 + Zero1/z + Zero2/z²) / (1 + Pole1/z + Pole2/z²) and their
// memory. With the leading 1, each output is the previous section's plus a stored value. A cascade is
// then a running sum across sections, which vectorises; the true gains are applied at the taps.
type Sections struct {
	s1, s2                     [EarLanes]float32
	Zero1, Zero2, Pole1, Pole2 [EarLanes]float32
	TapGain                    [EarLanes]float32
}

// Cascade passes x down the chain and writes each section's half-wave rectified output to taps.
func Cascade(taps []float32, chain []Sections, x float32) {
	taps = taps[:len(chain)*EarLanes]
	for b := cascadeVector(taps, chain, x, earFloor); b < len(chain); b++ { // the vector form does all or none
		s, taps := &chain[b], (*[EarLanes]float32)(taps[b*EarLanes:])
		for i := range EarLanes {
			y := x + s.s1[i]
			s.s1[i] = s.s2[i] + s.Zero1[i]*x - s.Pole1[i]*y
			s.s2[i] = s.Zero2[i]*x - s.Pole2[i]*y
			taps[i] = max(y*s.TapGain[i], earFloor)
			x = y
		}
	}
}

// Controls are the coefficients of four gain controls in series.
type Controls [4]struct{ Drive, Keep float32 }

// ControlStride is the distance between the controls' states. Within each, channel i is at EarLanes+i,
// which leaves room for a neighbour at both ends and keeps the vectors aligned.
func ControlStride(channels int) int { return channels + 2*EarLanes }

// Adapt applies each gain control in turn to x, in place, and writes its next state:
//
//	x[i] *= 1 - state[i]
//	next[i] = min(Drive·x[i] + Keep·(state[i-1] + state[i] + state[i+1]), 0.9)
func Adapt(x, next, state []float32, controls *Controls) {
	stride := ControlStride(len(x))
	next, state = next[:len(controls)*stride], state[:len(controls)*stride]
	for i := adaptVector(x, next, state, controls, earLimit); i < len(x); i++ {
		for k, c := range controls {
			at := k*stride + EarLanes + i
			x[i] -= x[i] * state[at]
			next[at] = min(c.Drive*x[i]+c.Keep*(state[at-1]+state[at]+state[at+1]), earLimit)
		}
	}
}

// Smooth passes the rectified differences x[i] - x[i+1] through two one-pole filters, first and then
// second, each of which moves the fraction rate towards its input. second lags by one sample.
func Smooth(second, first, x []float32, rate float32) {
	first, x = first[:len(second)], x[:len(second)+1]
	for i := smoothVector(second, first, x, rate, earFloor); i < len(second); i++ {
		second[i] += rate * (first[i] - second[i])
		first[i] += rate * (max(x[i]-x[i+1], earFloor) - first[i])
	}
}
