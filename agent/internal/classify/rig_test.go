package classify

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// memory is a Spool.
type memory []byte

func (m *memory) Append(data []byte) error                 { *m = append(*m, data...); return nil }
func (m *memory) Read(at int64, count int) ([]byte, error) { return (*m)[at:][:count], nil }
func (m *memory) Size() int64                              { return int64(len(*m)) }

func listen(front Front, values []float64, rate int) (Item, error) {
	l, columns := NewListener(front), front.Channels
	if rate != 0 {
		columns = 1
	}
	if err := l.Write(values, columns, rate); err != nil {
		return Item{}, err
	}
	return l.End()
}

// source makes a sequence of a class.
type source func(random *rand.Rand, class int) []float64

// collect makes a set whose classes are "0", "1" and so on in turn, and whose groups alternate by round.
func collect(front Front, classes, count int, next source) *Set {
	set, random := NewSet(front, new(memory)), rand.New(rand.NewPCG(1, 2))
	for i := range count {
		item := must(listen(front, next(random, i%classes), front.Rate))
		if err := set.Add(item, strconv.Itoa(i%classes), i/classes%2); err != nil {
			panic(err)
		}
	}
	return set
}

func options(front Front, nodes int, tune string) Options {
	return Options{Start: DefaultRecipe(front, nodes), Tune: tune, Seed: 1, Hurried: func() bool { return false }, Report: func(api.Progress) {}}
}

func train(t testing.TB, loop *reservoir.Loop, set *Set, nodes int, tune string) *Model {
	t.Helper()
	m, _, err := Train(t.Context(), loop, set, options(set.Front, nodes, tune))
	if err == nil {
		err = m.Check()
	}
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// echo is two channels of noise, where the second repeats the first three rows later, upright or
// inverted by class. Each channel alone, and each row alone, is the same in both classes.
func echo(random *rand.Rand, class int) []float64 {
	values := make([]float64, 2*(40+random.IntN(30)))
	for i := range values {
		if values[i] = random.NormFloat64(); i%2 == 1 && i >= 7 {
			values[i] = values[i-7] * float64(1-2*class)
		}
	}
	return values
}

// glide is a word of sorts: a tone that falls, stays or rises by class, at some pitch and level, after a pause.
func glide(rate int, seconds float64) source {
	return func(random *rand.Rand, class int) []float64 {
		pause, length := random.IntN(rate/20), int(seconds*float64(rate))
		pitch, level := 700+200*random.Float64(), 0.05+0.5*random.Float64()
		samples, phase := make([]float64, pause+length), 0.0
		for i := range length {
			phase += 2 * math.Pi * pitch * math.Exp2(float64(class-1)*(float64(i)/float64(length)-0.5)) / float64(rate)
			samples[pause+i] = level * (math.Sin(phase) + 0.01*random.NormFloat64())
		}
		return samples
	}
}
