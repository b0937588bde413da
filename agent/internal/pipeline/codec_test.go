package pipeline

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/online"
)

var (
	numbers = api.Shape{Inputs: []string{"a", "b"}, Targets: []string{"y"}}
	single  = api.Shape{Inputs: []string{"a"}, Targets: []string{"a"}, Horizon: 1}
	coded   = api.Shape{Inputs: []string{"a"}, Targets: []string{"y"}, Missing: []string{"-999,9", "-200,ERR"}}
	classes = api.Shape{Inputs: []string{"a"}, Targets: api.ClassTargets("state", []string{"ok", "2"})}

	inJSON    = Config{Format: formatJSON}
	inMsgpack = Config{Format: formatMsgpack}
	inNumber  = Config{Format: formatNumber}
	inCSV     = Config{Format: formatJSON, FromDevice: "in", ToDevice: "out"}
	numbered  = Config{Format: formatJSON, Sequence: "n", FromTopic: "in/+"}
)

// payloads give their values, or an error with these words.
var payloads = []struct {
	config        Config
	shape         api.Shape
	payload, want string
}{
	{inJSON, numbers, `{"b": 2, "a": 1, "y": 3, "unit": "V"}`, "[1 2 3]"},
	{inJSON, numbers, `{"a": "1.5", "b": null}`, "[1.5 NaN NaN]"},
	{inJSON, numbers, "\ufeff[1, 2]", "[1 2 NaN]"},
	{inJSON, numbers, `[1, 2, 3]`, "[1 2 3]"},
	{inJSON, numbers, `{"a": true, "b": false}`, "[1 0 NaN]"},
	{inJSON, numbers, `1`, "1 values and no names"},
	{inJSON, numbers, `{"c": 1}`, "none of the model's inputs"},
	{inJSON, numbers, `{"a": "1,5"}`, `"1,5" is not a number`},
	{inJSON, numbers, `{"a": 1`, "is not json"},
	{inJSON, classes, `{"a": 1, "state": 2}`, "[1 0 1]"},
	{inJSON, classes, `{"a": 1}`, "[1 NaN NaN]"},
	{inJSON, classes, `{"a": 1, "state": "bad"}`, "not one of the classes"},
	{numbered, single, `{"a": 1, "n": 1.5}`, "no whole number"},
	{inNumber, single, " -1e3\r\n", "[-1000]"},
	{inNumber, single, "NaN", "[NaN]"},
	{inNumber, single, "", "empty"},
	{inMsgpack, numbers, "\x82\xa1a\xff\xa1b\xca\x3f\xc0\x00\x00", "[-1 1.5 NaN]"},
	{inMsgpack, single, "\xcc\xc8", "[200]"},
	{inMsgpack, single, "21.5", "more than one value"}, // text, whose first byte is the number 50
	{inMsgpack, single, "\xdd\xff\xff\xff\xff", "is not msgpack"},
	{inCSV, numbers, "1, \"2\",\r\n", "[1 2 NaN]"},
	{inJSON, coded, `{"a": -200.0, "y": 200}`, "[NaN 200]"},
	{inJSON, coded, `[1, "err"]`, "[1 NaN]"},
	{inJSON, coded, `["other"]`, "is not a number"},
	{inNumber, coded, "ERR\n", "[NaN NaN]"},
	{inMsgpack, coded, "\xca\xc4\x79\xf9\x9a", "[NaN NaN]"},
	{inCSV, coded, "-999.9,ERR\n", "[NaN NaN]"},
	{inCSV, numbers, "-200,1\n", "[-200 1 NaN]"},
	{inCSV, numbers, "1;2\n", "1 values and no names"},
}

func codecFor(t testing.TB, config Config, shape api.Shape) *codec {
	t.Helper()
	c, err := newCodec(config, shape)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestPayloadsAreReadOrRefusedByCause(t *testing.T) {
	for _, p := range payloads {
		r, err := codecFor(t, p.config, p.shape).read([]byte(p.payload), new([]string))
		got := fmt.Sprint(r.values)
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, p.want) {
			t.Errorf("%q gives %s, want %s", p.payload, got, p.want)
		}
	}
}

func answers(targets int, prediction float64, flag api.Flag) (a online.Answers) {
	for t := range targets {
		a.Predictions, a.Widths, a.Anomalies = append(a.Predictions, prediction*float64(t+1)), append(a.Widths, 0.5), append(a.Anomalies, math.NaN())
	}
	a.Flags = []api.Flag{flag}
	return a
}

func TestAnswersAreWrittenInEachForm(t *testing.T) {
	for _, c := range []struct {
		config Config
		shape  api.Shape
		flag   api.Flag
		want   string
	}{
		{numbered, single, api.Warming, `{"anomaly":null,"flag":"warming","lower":1.5,"prediction":2,"row":8,"sensor":"s\"","sequence":3,"upper":2.5}`},
		{inJSON, classes, 0, `{"flag":"","prediction":"2","row":7}`},
		{inCSV, numbers, 0, "7,2,1.5,2.5,,\n"},
		{inNumber, single, 0, "2"},
		{inNumber, single, api.LockLost, "NaN"},
	} {
		got, err := codecFor(t, c.config, c.shape).write(`s"`, 7, row{numbered: c.config.Sequence != "", sequence: 3}, answers(len(c.shape.Targets), 2, c.flag), 0)
		if string(got) != c.want {
			t.Errorf("got %q (%v), want %q", got, err, c.want)
		}
	}
}

// FuzzPayload gives every decoder two messages, since a line may be the header of the next.
func FuzzPayload(f *testing.F) {
	for _, p := range payloads {
		f.Add([]byte("b,n,a,state\n"), []byte(p.payload))
	}
	f.Fuzz(func(t *testing.T, first, second []byte) {
		for _, config := range []Config{inJSON, inMsgpack, inCSV, numbered} {
			for _, shape := range []api.Shape{numbers, single, coded, classes} {
				c, header := codecFor(t, config, shape), []string(nil)
				for _, payload := range [][]byte{first, second} {
					r, err := c.read(payload, &header)
					if r.values == nil {
						continue
					}
					if err != nil || len(r.values) != len(shape.Columns()) || r.sequence < 0 {
						t.Fatalf("%q gives %+v and %v", payload, r, err)
					}
					answer, err := c.write(string(first), 1, r, answers(len(shape.Targets), r.values[0], 0), 0)
					if err != nil || config.Format == formatJSON && !c.isCSV() && !json.Valid(answer) {
						t.Fatalf("%q is answered by %q and %v", payload, answer, err)
					}
				}
			}
		}
	})
}
