//go:build shared

package api

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func unhex(t *testing.T, text string) []byte {
	t.Helper()
	data, err := hex.DecodeString(strings.ReplaceAll(text, "-", ""))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Every valid encoding in kawanet/msgpack-test-suite must be one frame, and decode to its value.
func TestEveryEncodingOfTheSuite(t *testing.T) {
	text, err := os.ReadFile(filepath.Join(cmp.Or(os.Getenv("LIGHTLOOP_DATA"), "../../../shared/data"), "msgpack/msgpack-test-suite.json"))
	if err != nil {
		t.Fatal(err)
	}
	var suite map[string][]map[string]any
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&suite); err != nil {
		t.Fatal(err)
	}
	values := 0
	for _, cases := range suite {
		for _, c := range cases {
			values++
			for _, encoding := range c["msgpack"].([]any) {
				data := unhex(t, encoding.(string))
				frame, err := readFrame(append(data, 0xc0))
				if err != nil || !bytes.Equal(frame, data) {
					t.Fatalf("%s is not read as one frame (%v)", encoding, err)
				}
				if got, want := decodeCase(t, frame, c); got != want {
					t.Errorf("%s decodes as %s, want %s", encoding, got, want)
				}
			}
		}
	}
	if values != 85 {
		t.Errorf("the suite has %d values", values)
	}
}

func decodeCase(t *testing.T, frame []byte, c map[string]any) (got, want string) {
	t.Helper()
	if ext, ok := c["ext"].([]any); ok { // the protocol has none, but must be able to pass over them
		decoder := newDecoder(frame)
		kind, length, err := decoder.DecodeExtHeader()
		return fmt.Sprintf("%d %x %v", kind, frame[len(frame)-length:], err), fmt.Sprintf("%s %x <nil>", ext[0], unhex(t, ext[1].(string)))
	}
	var value any
	if err := Unmarshal(frame, &value, true); err != nil {
		t.Fatal(err)
	}
	exact := func(number any) string {
		if f, ok := number.(float32); ok {
			number = float64(f)
		}
		if f, ok := number.(float64); ok {
			return new(big.Rat).SetFloat64(f).String()
		}
		r, _ := new(big.Rat).SetString(fmt.Sprint(number))
		return r.String()
	}
	switch {
	case c["timestamp"] != nil:
		return fmt.Sprint([]any{value.(time.Time).Unix(), value.(time.Time).Nanosecond()}), fmt.Sprint(c["timestamp"])
	case c["binary"] != nil:
		return fmt.Sprintf("%x", value), hex.EncodeToString(unhex(t, c["binary"].(string)))
	case c["bignum"] != nil || c["number"] != nil:
		return exact(value), exact(cmp.Or(c["bignum"], c["number"]))
	}
	for _, kind := range []string{"bool", "string", "array", "map"} {
		if c[kind] != nil {
			return fmt.Sprint(value), fmt.Sprint(c[kind])
		}
	}
	return fmt.Sprint(value), "<nil>"
}
