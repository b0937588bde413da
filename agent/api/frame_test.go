package api

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
)

func readFrame(data []byte) ([]byte, error) {
	return ReadFrame(bufio.NewReader(bytes.NewReader(data)), nil, WireBounds)
}

func TestFramesEndWhereTheirValueDoes(t *testing.T) {
	for _, value := range []any{
		nil, true, -1, 200, -70000, int64(1) << 40, float32(1), 1.5, "", strings.Repeat("x", 70000), make([]byte, 300),
		[]any{1, []any{"a", nil}}, make([]int, 20), map[string]int{"a": 1}, Chunk{Rows: Floats([]float64{1, 2}, 1)},
	} {
		want, err := Marshal(nil, value)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := readFrame(append(slices.Clone(want), 0xc0)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%T: read %d of %d bytes (%v)", value, len(got), len(want), err)
		}
		if _, err := readFrame(want[:len(want)-1]); len(want) > 1 && !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("%T cut short gave %v", value, err)
		}
	}
}

// hostile frames declare more than they hold. The decoder alone would try to allocate it.
var hostile = map[string][]byte{
	"bin":    {0xc6, 0xff, 0xff, 0xff, 0xff},
	"2³¹":    {0xc6, 0x80, 0, 0, 0},
	"string": {0xdb, 0x7f, 0xff, 0xff, 0xff},
	"ext":    {0xc9, 0xff, 0xff, 0xff, 0xff, 1},
	"array":  {0xdd, 0xff, 0xff, 0xff, 0xff},
	"map":    {0xdf, 0x80, 0, 0, 0},
	"sum":    {0x92, 0xdc, 0xff, 0xff},
	"depth":  bytes.Repeat([]byte{0x91}, MaxDepth+1),
}

func TestFramesPastALimitAreRefusedUnread(t *testing.T) {
	for name, data := range hostile {
		if frame, err := readFrame(data); CodeOf(err) != Limit || cap(frame) > 100 {
			t.Errorf("%s gave %v and took %d bytes", name, err, cap(frame))
		}
	}
	if _, err := readFrame([]byte{0xc1}); CodeOf(err) != Invalid {
		t.Errorf("the unused code gave %v", err)
	}
}

func TestArrays(t *testing.T) {
	for kind, data := range map[string][]byte{
		"float64": Floats([]float64{1, 200}, 1).Data, "float32": {0, 0, 0x80, 0x3f, 0, 0, 0x48, 0x43}, "int16": {1, 0, 200, 0}, "uint8": {1, 200},
	} {
		a := Array{kind, []int{1, 2}, data}
		if rows, columns, err := a.Size(); err != nil || rows != 1 || columns != 2 || !slices.Equal(a.Values(nil), []float64{1, 200}) {
			t.Errorf("%s reads as %v (%v)", kind, a.Values(nil), err)
		}
	}
	for _, a := range []Array{
		{"int64", []int{0, 1}, nil}, {"uint8", []int{1}, []byte{1}}, {"uint8", []int{-1, -1}, []byte{1}}, {"int16", []int{1, 1}, []byte{1}},
		{"uint8", []int{1 << 16, 1 << 16}, nil}, {"uint8", []int{5, 0}, nil}, {"uint8", []int{MaxChunk + 1, 1}, make([]byte, MaxChunk+1)},
	} {
		if _, _, err := a.Size(); err == nil {
			t.Errorf("%s %v of %d bytes passed", a.Type, a.Shape, len(a.Data))
		}
	}
}

// FuzzFrame checks that what passes ReadFrame is exactly one value to the decoder, and safe for it.
func FuzzFrame(f *testing.F) {
	for _, data := range hostile {
		f.Add(data)
	}
	for _, value := range []any{Chunk{Rows: Floats([]float64{1}, 1)}, Train{Shape: Shape{Inputs: []string{"a"}}}, Outcome{Result: &Result{Scores: []Score{{}}}}} {
		data, _ := Marshal(nil, value)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		frame, err := readFrame(data)
		if err != nil {
			return
		}
		decoder := newDecoder(append(slices.Clone(frame), 42))
		if err := decoder.Skip(); err != nil {
			t.Fatalf("the decoder cannot skip % x: %v", frame, err)
		}
		if next, err := decoder.DecodeInt(); next != 42 || err != nil {
			t.Fatalf("the decoder ends % x elsewhere", frame)
		}
		var chunk Chunk
		for _, message := range []any{&chunk, new(Train), new(Outcome), new(Status), new(Answers)} {
			_ = Unmarshal(frame, message, false)
		}
		if rows, columns, err := chunk.Rows.Size(); err == nil && len(chunk.Rows.Values(nil)) != rows*columns {
			t.Fatalf("an array of shape %v has another size", chunk.Rows.Shape)
		}
	})
}
