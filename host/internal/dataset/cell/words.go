package cell

import (
	"bytes"
	"regexp"
	"strings"
	"sync"
)

// Words returns the set of the words in list, which spaces separate.
func Words(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

var missing = Words(`na n/a n.a. <na> nan -nan +nan nan(ind) -nan(ind) nat ? null none nil missing unknown unavailable *** **** ***** \n . .. ... - -- --- – —
	inf +inf -inf infinity +infinity -infinity 1.#inf -1.#inf 1.#qnan -1.#ind
	#n/a #na #nv #div/0! #value! #num! #ref! #name? #null!`)

// IsMissing reports whether text is empty, or a usual way to write that a value
// is unknown. Infinities count, since nothing can be learnt from them.
func IsMissing(text []byte) bool {
	return len(text) == 0 || len(text) < 12 && (text[0]-'0' > 9 || text[len(text)-1] >= 'A') && missing[string(bytes.ToLower(text))]
}

const currencies = "$€£¥₹"

var units = Words(`% ‰ $ € £ ¥ ₹ usd eur gbp chf ° °c °f ºc c f k deg degc degf celsius kelvin degrees rad
	s sec secs second seconds ms us µs μs ns ps min minutes h hr hours d days hz khz mhz ghz rpm bpm
	v mv uv µv μv kv volt volts a ma ua µa μa amp amps ampere w mw kw gw watt watts wh kwh mwh va kva var j kj ohm ω db dbm dbv
	m mm cm km um µm μm nm in ft mi g mg kg t lb l ml n kn pa hpa kpa mpa bar mbar mb psi mmhg mph kph knots
	ppm ppb lux lx percent pct rh counts lsb a.u. au kb gb`)

// isSymbol reports whether s names a unit, or a ratio or power of units.
func isSymbol(s string) bool {
	parts := strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return strings.ContainsRune("/*·^²³23-_ ", r) })
	for _, part := range parts {
		if !units[part] && !strings.HasPrefix(part, "%") && !strings.HasPrefix(part, "°") {
			return false
		}
	}
	return len(parts) > 0 && !strings.ContainsAny(s[:1], "/*^23-_") && !strings.HasSuffix(s, "-")
}

// Compiled on first use, to keep the command's start quick.
var unitLike = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(\(.*\)|\[.*\]|[-=_ ]+|utc|ts|rn|yr|mo|dy|mn|[ymdhst]{1,4}([-/.: ][ymdhst]{1,4})+)$`)
})

// IsUnit reports whether text would be at home in a row of units below a
// header: a symbol, anything in brackets, a dash, or a pattern such as hh:mm.
func IsUnit(text string) bool {
	if len(text) == 1 { // other letters are likelier to be names
		return strings.ContainsAny(text, "smghVAWCFKN%$-")
	}
	return isSymbol(text) || unitLike().MatchString(text)
}
