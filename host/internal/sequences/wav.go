package sequences

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	wav "github.com/tphakala/go-wav"
	"github.com/tphakala/go-wav/pcm"

	"github.com/lightloop/lightloop/agent/api"
)

// blockBytes is how much is read at a time. It holds a frame of the most channels that WAV allows.
const blockBytes = 1 << 19

// wavReader keeps its buffers from one file to the next.
type wavReader struct {
	decoder pcm.Decoder
	block   []byte
}

func (w *wavReader) readFile(path string) (api.Array, int, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return api.Array{}, 0, errors.New("it is not an ordinary file")
	} else if err == nil && info.Size() == 0 {
		return api.Array{}, 0, errors.New("it is empty")
	}
	file, err := os.Open(path)
	if err != nil {
		return api.Array{}, 0, err
	}
	defer func() { _ = file.Close() }()
	return w.read(file)
}

// read gives the mean of a recording's channels as float32, with full scale at ±1, and its rate.
func (w *wavReader) read(r io.Reader) (api.Array, int, error) {
	switch err := w.decoder.Reset(r); {
	case errors.Is(err, wav.ErrNotRIFF):
		return api.Array{}, 0, errors.New("it is not a little-endian WAV file (big-endian RIFX is not read): convert it to 16-bit PCM")
	case errors.Is(err, wav.ErrUnsupported):
		return api.Array{}, 0, fmt.Errorf("its samples are of a kind that is not read (%w): convert it to 16-bit PCM", err)
	case err != nil:
		return api.Array{}, 0, fmt.Errorf("it is cut off or damaged (%w)", err)
	}
	info := w.decoder.Info()
	if info.SampleRate < api.MinRate || info.SampleRate > api.MaxRate {
		return api.Array{}, 0, fmt.Errorf("its sample rate of %d Hz is outside %d to %d", info.SampleRate, api.MinRate, api.MaxRate)
	}
	data, err := w.mix(info)
	frames := len(data) / 4
	switch {
	case err != nil:
	case info.DataSizeKnown && uint64(frames) < info.TotalFrames:
		err = fmt.Errorf("it is cut off after %d of its %d samples", frames, info.TotalFrames)
	case frames == 0:
		err = errors.New("it is empty")
	}
	return api.Array{Type: "float32", Shape: []int{frames, 1}, Data: data}, info.SampleRate, err
}

func (w *wavReader) mix(info wav.StreamInfo) (data []byte, err error) {
	size, sample := info.BitDepth/8, sampleReader(info)
	frameBytes, share := size*info.Channels, 1/float64(info.Channels)
	w.block = slices.Grow(w.block[:0], blockBytes)[:blockBytes/frameBytes*frameBytes]
	for err == nil {
		var n int
		n, err = io.ReadFull(&w.decoder, w.block)
		data = slices.Grow(data, 4*(n/frameBytes))
		for frame := 0; frame+frameBytes <= n; frame += frameBytes {
			sum := 0.0
			for at := frame; at < frame+frameBytes; at += size {
				sum += sample(w.block[at:])
			}
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(sum*share)))
		}
		if len(data)/4 > api.MaxSeconds*info.SampleRate {
			return nil, fmt.Errorf("it is longer than the limit of %d s: cut it into pieces", api.MaxSeconds)
		}
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return data, err
}

// sampleReader reads what the decoder yields. The decoder could convert to one integer format itself,
// but would clip float files, which may go past full scale.
func sampleReader(info wav.StreamInfo) func([]byte) float64 {
	le := binary.LittleEndian
	switch float := info.Format == wav.SampleFormatFloat; {
	case float && info.BitDepth == 64:
		return func(b []byte) float64 { return math.Float64frombits(le.Uint64(b)) }
	case float:
		return func(b []byte) float64 { return float64(math.Float32frombits(le.Uint32(b))) }
	case info.BitDepth == 8:
		return func(b []byte) float64 { return float64(b[0])/(1<<7) - 1 }
	case info.BitDepth == 16:
		return func(b []byte) float64 { return float64(int16(le.Uint16(b))) / (1 << 15) }
	case info.BitDepth == 24:
		return func(b []byte) float64 { return float64(int32(int8(b[2]))<<16|int32(le.Uint16(b))) / (1 << 23) }
	}
	return func(b []byte) float64 { return float64(int32(le.Uint32(b))) / (1 << 31) }
}
