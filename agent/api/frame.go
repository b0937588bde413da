package api

import (
	"bufio"
	"errors"
	"io"
	"slices"

	"github.com/vmihailenco/msgpack/v5/msgpcode"
)

// Bounds is what a frame may hold.
type Bounds struct{ Bytes, Values int }

// WireBounds are those of every message.
var WireBounds = Bounds{MaxFrame, MaxFrameValues}

// ReadFrame reads exactly one MessagePack value, reusing buffer. The decoder trusts declared
// lengths and has no limit of depth, so nothing may reach Unmarshal but through here. The error
// is io.EOF only between frames.
func ReadFrame(r *bufio.Reader, buffer []byte, bounds Bounds) ([]byte, error) {
	s := scanner{r, buffer[:0], bounds, int64(bounds.Values) - 1}
	err := s.value(0)
	if errors.Is(err, io.EOF) && len(s.frame) > 0 {
		err = io.ErrUnexpectedEOF
	}
	return s.frame, err
}

type scanner struct {
	r      *bufio.Reader
	frame  []byte
	bounds Bounds
	spare  int64 // values that arrays and maps may still declare
}

func (s *scanner) value(depth int) error {
	code, err := s.r.ReadByte()
	if err != nil {
		return err
	}
	s.frame = append(s.frame, code)
	f, ok := formOf(code)
	if !ok {
		return Errorf(Invalid, "byte %#x starts no MessagePack value", code)
	}
	head, err := s.take(f.lengthBytes)
	if err != nil {
		return err
	}
	length := f.length
	for _, b := range head {
		length = length<<8 | int64(b)
	}
	if f.members == 0 {
		_, err := s.take(length + f.extra)
		return err
	}
	if depth == MaxDepth {
		return Errorf(Limit, "a message is nested deeper than the limit of %d", MaxDepth)
	}
	if s.spare -= length * f.members; s.spare < 0 {
		return Errorf(Limit, "a message holds more than the limit of %d values: send samples as bin", s.bounds.Values)
	}
	for range length * f.members {
		if err := s.value(depth + 1); err != nil {
			return err
		}
	}
	return nil
}

func (s *scanner) take(count int64) ([]byte, error) {
	start := len(s.frame)
	if count > int64(s.bounds.Bytes-start) {
		return nil, Errorf(Limit, "a message is longer than the limit of %d bytes", s.bounds.Bytes)
	}
	s.frame = slices.Grow(s.frame, int(count))[:start+int(count)]
	_, err := io.ReadFull(s.r, s.frame[start:])
	return s.frame[start:], err
}

// form is what follows a value's first byte.
type form struct {
	length      int64 // unless the next lengthBytes hold it
	lengthBytes int64
	members     int64 // values for each unit of length; 0 when length counts bytes
	extra       int64 // an extension's type byte
}

func formOf(code byte) (form, bool) {
	switch {
	case msgpcode.IsFixedNum(code), code == msgpcode.Nil, code == msgpcode.False, code == msgpcode.True:
		return form{}, true
	case msgpcode.IsFixedMap(code):
		return form{length: int64(code & msgpcode.FixedMapMask), members: 2}, true
	case msgpcode.IsFixedArray(code):
		return form{length: int64(code & msgpcode.FixedArrayMask), members: 1}, true
	case msgpcode.IsFixedString(code):
		return form{length: int64(code & msgpcode.FixedStrMask)}, true
	case code < msgpcode.Bin8:
		return form{}, false
	// The remaining codes come in runs whose size doubles.
	case code <= msgpcode.Bin32:
		return form{lengthBytes: 1 << (code - msgpcode.Bin8)}, true
	case code <= msgpcode.Ext32:
		return form{lengthBytes: 1 << (code - msgpcode.Ext8), extra: 1}, true
	case code <= msgpcode.Double:
		return form{length: 4 << (code - msgpcode.Float)}, true
	case code <= msgpcode.Int64:
		return form{length: 1 << ((code - msgpcode.Uint8) % 4)}, true
	case code <= msgpcode.FixExt16:
		return form{length: 1 << (code - msgpcode.FixExt1), extra: 1}, true
	case code <= msgpcode.Str32:
		return form{lengthBytes: 1 << (code - msgpcode.Str8)}, true
	case code <= msgpcode.Array32:
		return form{lengthBytes: 2 << (code - msgpcode.Array16), members: 1}, true
	}
	return form{lengthBytes: 2 << (code - msgpcode.Map16), members: 2}, true
}
