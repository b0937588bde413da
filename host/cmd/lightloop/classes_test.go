package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tphakala/go-wav/pcm"
)

// TestClassScripts runs the stories of testdata/classes, each among freshly made recordings.
func TestClassScripts(t *testing.T) { runStories(t, "testdata/classes", recordings(t)) }

// recordings are tones that fall or rise. words has a folder for each class, and corpus one for each speaker.
func recordings(t *testing.T) map[string][]byte {
	random := rand.New(rand.NewPCG(1, 2))
	glide := func(rate int, seconds, octaves, level float64) []byte {
		var data []byte
		pitch, phase, count := 600+200*random.Float64(), 0.0, int(seconds*float64(rate))
		for i := range count {
			phase += 2 * math.Pi * pitch * math.Exp2(octaves*float64(i)/float64(count)) / float64(rate)
			data = binary.LittleEndian.AppendUint16(data, uint16(int16(level*math.Sin(phase))))
		}
		var file bytes.Buffer
		if err := pcm.EncodeInterleaved(&file, pcm.Config{SampleRate: rate, BitDepth: 16, Channels: 1}, data); err != nil {
			t.Error(err)
		}
		return file.Bytes()
	}
	files := map[string][]byte{
		"new/fall_long.wav":   glide(96000, 3, -1, 9000), // more than one chunk
		"new/fall_phone.wav":  glide(8000, 0.2, -1, 9000),
		"new/rise_cut.wav":    glide(16000, 0.2, 1, 9000)[:999],
		"new/rise_quiet.wav":  glide(44100, 0.3, 1, 100),
		"new/rise_silent.wav": glide(16000, 0.2, 1, 0),
		"new/what.wav":        glide(16000, 0.2, 1, 9000),
	}
	for class, label := range []string{"fall", "rise"} {
		for take := range 10 {
			files[fmt.Sprintf("words/%s/%d.wav", label, take)] = glide(16000, 0.15, float64(2*class-1), 9000)
			for speaker := range 2 {
				files[fmt.Sprintf("corpus/0%d/%d_0%[1]d_%[3]d.wav", speaker, class, take)] = glide(8000, 0.1, float64(2*class-1), 9000)
			}
		}
	}
	return files
}
