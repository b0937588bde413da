package reservoir

import (
	"math"
	"math/cmplx"
	"reflect"
	"strings"
	"testing"
)

func TestFileChangesOnlyWhatItNames(t *testing.T) {
	got, err := Parse("\ufeffbase = \"paper\"\r\nnodes = 50\r\ngain = 1\r\ntaps = [0.5, 1]\r\n", 0)
	want := Paper(50)
	want.Gain, want.Taps = 1, []float64{0.5, 1}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v and %v", got, err)
	}
	if got, err := Parse("nodes = 50", 950); err != nil || !reflect.DeepEqual(got, Default(950)) {
		t.Errorf("--nodes gave %+v and %v", got, err)
	}
}

func TestFileRoundTrip(t *testing.T) {
	want, err := Paper(30).Draw(2, 7)
	if err != nil {
		t.Fatal(err)
	}
	text, err := want.TOML()
	if err != nil {
		t.Fatal(err)
	}
	if got, err := Parse(string(text), 0); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("the design changed on the way (%v)", err)
	}
	if _, err := want.Draw(3, 7); err == nil {
		t.Error("a mask for two inputs served three")
	}
}

func TestBadFilesNameTheCause(t *testing.T) {
	for text, words := range map[string]string{
		"nodes = 1001": "1 to 1000", "nodes = -3": "1 to 1000", "nodes = 0": "1 to 1000", "delay = 15": "16 to 1000", "delay = 1001": "16 to 1000",
		"taps = []": "1 to 400", "taps = [2.0]": "below 2", "gain = nan": "gain", "phase = 18": "radians",
		"input = 'log'": "zscore", "mask = 'x'": "uniform", "lags = -1": "lags", "mask_weights = [1]": "400 nodes",
		"input_scale = inf": "input_scale", "gian = 1": `"gian"`, "\ngain = ": "line 2", "version = 2": "upgrade", "base = 'x'": "paper",
		"taps = [" + strings.Repeat("0,", 401) + "]": "401 taps",
		"taps = " + strings.Repeat("[", 1_000_000):   "line 1",
	} {
		if _, err := Parse(text, 0); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%.30q gave %v, want %q", text, err, words)
		}
	}
}

func TestDefaultFitsTheFabricAtEverySize(t *testing.T) {
	for nodes := 1; nodes <= 1000; nodes++ {
		if err := Default(nodes).Check(); err != nil {
			t.Fatal(err)
		}
	}
}

func TestPaperFilterPassesItsBand(t *testing.T) {
	for frequency, want := range map[float64]float64{0.02: 1, 0.2: 1, 0.43: 1, 0.45: 0.5, 0.47: 0} {
		var response complex128
		for j, tap := range Paper(400).Taps {
			response += cmplx.Rect(tap, 2*math.Pi*frequency*float64(j))
		}
		if got := cmplx.Abs(response); math.Abs(got-want) > 0.01 {
			t.Errorf("the gain at %g of the sample rate is %g, want %g", frequency, got, want)
		}
	}
}
