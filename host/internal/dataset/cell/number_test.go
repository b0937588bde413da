package cell

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestRead(t *testing.T) {
	for want, texts := range map[Reading][]string{
		Whole:    {"12", "-1e5", "1 234", "1'234'567", "(7)", "7-", "true", "５"},
		Point:    {"12.5", "0.125", "1234.567", "1,234.5", "1,234,567", "12,34,567", "$1,234.50", "-$0.5", "1.0D-03", "2.5 m/s"},
		Comma:    {"12,5", "0,125", "1.234,5", "1.234.567", "1\u202f234,5", "12,5 €", "1,5e3"},
		Either:   {"1.234", "-12,345", "123.456 kg"},
		NoNumber: {"", "-", ".", "e5", "1e", "1.2.3", "1,23,4", "1 2", "0x10", "1_000", "--1", "(-1)", "-1-", "12abc", "<0.5", "10²", "1/2", "2024-01", "12:30"},
	} {
		for _, text := range texts {
			if got, _ := Read([]byte(text)); got != want {
				t.Errorf("%q: got reading %d, want %d", text, got, want)
			}
		}
	}
}

// agree checks Plain against the standard library, to the last bit.
func agree(t *testing.T, text string) {
	got, ok := Plain([]byte(text), '.')
	want, err := strconv.ParseFloat(text, 64)
	if ok && err == nil && math.Float64bits(got) != math.Float64bits(want) || ok && err != nil && !math.IsNaN(got) {
		t.Fatalf("%q: got %v, want %v (%v)", text, got, want, err)
	}
	if err == nil && !ok && strings.Trim(text, "+-.0123456789") == "" {
		t.Fatalf("%q was refused", text)
	}
	if comma, _ := Plain([]byte(strings.Replace(text, ".", ",", 1)), ','); ok && math.Float64bits(comma) != math.Float64bits(got) {
		t.Fatalf("%q: got %v with a comma, and %v with a point", text, comma, got)
	}
}

func TestPlainIsExact(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 50_000 {
		v := random.NormFloat64() * math.Pow10(random.IntN(50)-25)
		agree(t, strconv.FormatFloat(v, "efg"[random.IntN(3)], random.IntN(22)-1, 64))
	}
}

func FuzzNumber(f *testing.F) {
	for _, seed := range []string{"-12.5e-3", "9007199254740993", "18446744073709551617", "1e999", "($1,234.50)", "１．５ °C"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		agree(t, text)
		if reading, _ := Read([]byte(text)); reading != NoNumber && IsMissing([]byte(text)) {
			t.Fatalf("%q is both a number and missing", text)
		}
	})
}
