package api

import (
	"bytes"

	"github.com/vmihailenco/msgpack/v5"
)

// The kinds of message in MessagePack-RPC.
const (
	Request      = 0 // [0, id, method, [argument]]
	Response     = 1 // [1, id, error, result]
	Notification = 2 // [2, method, [argument]]
)

// Marshal appends the encoding of v to buffer.
func Marshal(buffer []byte, v any) ([]byte, error) {
	encoder := msgpack.GetEncoder()
	defer msgpack.PutEncoder(encoder)
	w := bytes.NewBuffer(buffer)
	encoder.Reset(w)
	encoder.SetCustomStructTag("json")
	encoder.UseCompactInts(true)
	err := encoder.Encode(v)
	return w.Bytes(), err
}

// Unmarshal decodes a frame that ReadFrame gave, or a part of one. If strict, a field that v
// does not have is an error.
func Unmarshal(frame []byte, v any, strict bool) error {
	decoder := newDecoder(frame)
	defer msgpack.PutDecoder(decoder)
	decoder.DisallowUnknownFields(strict)
	return decoder.Decode(v)
}

// UnmarshalTuple decodes a frame that is an array of exactly these fields.
func UnmarshalTuple(frame []byte, fields ...any) error {
	decoder := newDecoder(frame)
	defer msgpack.PutDecoder(decoder)
	length, err := decoder.DecodeArrayLen()
	if err != nil || length != len(fields) {
		return Errorf(Invalid, "a message is not an array of %d", len(fields))
	}
	return decoder.DecodeMulti(fields...)
}

// Arguments finds a call's arguments without copying them. It must be the last field of UnmarshalTuple.
type Arguments struct {
	Count int
	Bytes int // they are so many at the frame's end
}

// DecodeMsgpack implements msgpack.CustomDecoder.
func (a *Arguments) DecodeMsgpack(decoder *msgpack.Decoder) (err error) {
	a.Count, err = decoder.DecodeArrayLen()
	a.Bytes = decoder.Buffered().(*bytes.Reader).Len()
	return err
}

func newDecoder(frame []byte) *msgpack.Decoder {
	decoder := msgpack.GetDecoder()
	decoder.Reset(bytes.NewReader(frame))
	decoder.SetCustomStructTag("json")
	return decoder
}
