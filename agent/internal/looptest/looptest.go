// Package looptest starts loops on the twin, for the tests of the packages above the reservoir.
package looptest

import (
	"testing"

	"github.com/lightloop/lightloop/agent/internal/bias"
	"github.com/lightloop/lightloop/agent/internal/board/twin"        //nolint:depguard // only tests import this package
	"github.com/lightloop/lightloop/agent/internal/board/twin/optics" //nolint:depguard // as above
	"github.com/lightloop/lightloop/agent/internal/fabric"
	"github.com/lightloop/lightloop/agent/internal/reservoir"
)

// Digital is a loop on the sin² table.
func Digital(t testing.TB) *reservoir.Loop { return start(t, twin.Digital()) }

// Preset is a loop on lab or rough.
func Preset(t testing.TB, name string) *reservoir.Loop {
	t.Helper()
	bench, err := optics.Load(name)
	if err != nil {
		t.Fatal(err)
	}
	return On(t, optics.New(bench, 1))
}

// On is a loop on the given optics.
func On(t testing.TB, bench twin.Optics) *reservoir.Loop { return start(t, twin.Bench("twin", bench)) }

func start(t testing.TB, b *twin.Board) *reservoir.Loop {
	t.Helper()
	driver, err := fabric.Open(b)
	if err != nil {
		t.Fatal(err)
	}
	loop, err := reservoir.Start(t.Context(), driver, bias.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return loop
}
