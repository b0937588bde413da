package sequences

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	wav "github.com/tphakala/go-wav"
	"github.com/tphakala/go-wav/pcm"

	"github.com/lightloop/lightloop/agent/api"
)

func encode(t testing.TB, config pcm.Config, samples any) []byte {
	t.Helper()
	var file bytes.Buffer
	data, err := binary.Append(nil, binary.LittleEndian, samples)
	if err == nil {
		err = pcm.EncodeInterleaved(&file, config, data)
	}
	if err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func mono(t testing.TB, rate, samples int) []byte {
	return encode(t, pcm.Config{SampleRate: rate, BitDepth: 16, Channels: 1}, make([]int16, samples))
}

func writeFiles(t *testing.T, files map[string][]byte) string {
	t.Helper()
	root := t.TempDir()
	for name, data := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

// describe gives a line for each sequence, and then any error.
func describe(path string) (lines []string) {
	set, err := Open(path)
	if err == nil {
		err = set.Each(func(s Sequence) error {
			line := fmt.Sprintf("%s|%s|%v", s.Name, s.Label, s.Problem)
			if s.Problem == nil {
				line = fmt.Sprintf("%s|%s|%v%v", s.Name, s.Label, s.Rows.Shape, s.Rows.Values(nil))
			}
			lines = append(lines, line)
			return nil
		})
	}
	if err != nil {
		lines = append(lines, err.Error())
	}
	return lines
}

func expect(t *testing.T, path string, want ...string) {
	t.Helper()
	if got := describe(path); !slices.EqualFunc(got, want, strings.Contains) {
		t.Errorf("%s:\n got %q\nwant %q", filepath.Base(path), got, want)
	}
}

func TestEverySampleFormatHasTheSameScale(t *testing.T) {
	stereo := func(bits int, format wav.SampleFormat, samples any) []byte {
		return encode(t, pcm.Config{SampleRate: 8000, BitDepth: bits, Channels: 2, Format: format}, samples)
	}
	root := writeFiles(t, map[string][]byte{
		"a_8.wav":  stereo(8, wav.SampleFormatPCM, []uint8{0, 128, 192, 192}),
		"a_16.wav": stereo(16, wav.SampleFormatPCM, []int16{-1 << 15, 0, 1 << 14, 1 << 14}),
		"a_24.wav": stereo(24, wav.SampleFormatPCM, []byte{0, 0, 0x80, 0, 0, 0, 0, 0, 0x40, 0, 0, 0x40}),
		"a_32.wav": stereo(32, wav.SampleFormatPCM, []int32{-1 << 31, 0, 1 << 30, 1 << 30}),
		"a_f.wav":  stereo(32, wav.SampleFormatFloat, []float32{-3, 2, 0.5, 0.5}),
		"a_d.wav":  stereo(64, wav.SampleFormatFloat, []float64{-3, 2, 0.5, 0.5}),
	})
	expect(t, root, slices.Repeat([]string{"|a|[2 1][-0.5 0.5]"}, 6)...)
}

func TestFolders(t *testing.T) {
	word := mono(t, 8000, 10)
	root := writeFiles(t, map[string][]byte{
		"filed/no/a_1.wav": word, "filed/yes/deep/b.WAV": word, "filed/loose_1.wav": word,
		"filed/README": nil, "filed/.DS_Store": nil, "filed/no/._a_1.wav": nil, "filed/no/notes.txt": nil,
		"filed/.git/c.wav": word, "filed/__MACOSX/no/a_1.wav": nil, "filed/yes/.trash/d.wav": word,

		"named/docs/README": nil, "named/go_1.wav": word, "named/plain.wav": word,
		"named/x_cut.wav": word[:len(word)-4], "named/x_empty.wav": nil, "named/x_head.wav": word[:20],
		"named/x_long.wav": mono(t, 1000, 60_001), "named/x_none.wav": mono(t, 8000, 0),
		"named/x_slow.wav": mono(t, 10, 10), "named/x_text.wav": []byte("this is not a recording"),

		"bare/README": nil,
	})
	expect(t, filepath.Join(root, "filed"), "no/a_1.wav|no|[10 1]", "yes/deep/b.WAV|yes|[10 1]", "loose_1.wav||[10 1]")
	expect(t, filepath.Join(root, "named"), "go_1.wav|go|[10 1]", "plain.wav||[10 1]", "cut off after 8 of its 10 samples",
		"it is empty", "cut off or damaged", "longer than the limit", "it is empty", "10 Hz is outside", "not a little-endian WAV")
	expect(t, filepath.Join(root, "named", "go_1.wav"), "go_1.wav|go|[10 1]")
	expect(t, filepath.Join(root, "bare"), "holds no .wav file")
	expect(t, filepath.Join(root, "bare", "README"), "not a classification set")
}

func TestOneOddRateDoesNotSetTheEar(t *testing.T) {
	set, err := Open(writeFiles(t, map[string][]byte{"a_0.wav": nil, "a_1.wav": mono(t, 4000, 9), "a_2.wav": mono(t, 16000, 9), "a_3.wav": mono(t, 16000, 9)}))
	if err != nil || set.Rate != 16000 {
		t.Errorf("got %+v, %v", set, err)
	}
}

const sampleTS = "\ufeff# two channels\r\n@problemName x\r\n@ClassLabel TRUE Up down\r\n@data\r\n" +
	"1,2,3:4,?,6:Up\r\n\r\n7:8,9: down\r\n1:2:3:Up\r\n1,x:2,3:Up\r\n1,2:3,4:5,"

func TestTextFormats(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want []string
	}{
		"a.ts": {sampleTS, []string{"1|Up|[3 2][1 4 2 NaN 3 6]", "2|down|[2 2][7 8 NaN 9]",
			"3 channels where the file has 2", `"x" is not a number`, "may be cut off"}},
		"unlabelled.ts": {"@classLabel false\n@data\n1,2:3,4\n", []string{"1||[2 2][1 3 2 4]"}},
		"stamps.ts":     {"@timeStamps true\n@data\n(0,1):a\n", []string{"line 1: series with time stamps"}},
		"regression.ts": {"@targetLabel true\n@data\n1:2\n", []string{"regression set"}},
		"script.ts":     {"let x = 1\n", []string{"needs its @ lines"}},
		"wide.ts":       {"@data\n1" + strings.Repeat(":1", api.MaxInputs), []string{"257 channels are past the limit"}},
		"empty.ts":      {"@data\n", []string{"holds no sequence"}},
		"saved.tsv":     {"\"a \"\"b\"\"\"\t\"1.5\"\tNA\t\u22122\rc\t1,250\t0,5\r\nd\t1,250\t7\r", []string{`1|a "b"|[3 1][1.5 NaN -2]`, "2|c|[2 1][1.25 0.5]", "decimals or thousands"}},
		"a.tsv":         {"-1\t1\t2\tNaN\nbig cat\t3e0\n7\n", []string{"1|-1|[3 1][1 2 NaN]", "2|big cat|[1 1][3]", "no tab"}},
	} {
		expect(t, filepath.Join(writeFiles(t, map[string][]byte{name: []byte(c.text)}), name), c.want...)
	}
}

func TestLinesAreCountedWhateverEndsThem(t *testing.T) {
	var places []string
	err := readLines(iotest.OneByteReader(strings.NewReader("a\t1\r\n\r\nb\t2\rc\t3\n\nd\t4")), "f", parseTSV, func(s Sequence) error {
		places = append(places, s.Place)
		return s.Problem
	})
	if err != nil || !slices.Equal(places, []string{"f, line 1", "f, line 3", "f, line 4", "f, line 6"}) {
		t.Errorf("got %q, %v", places, err)
	}
}

func TestLabelFirstIsToldFromATable(t *testing.T) {
	for text, want := range map[string]bool{
		"1\t0.5\t2\t3\n": true, "cat\t1\t2\t3\n": true, "cat\ttypo" + strings.Repeat("\t1", 20): true,
		"t\ta\tb\tc\n1\t2\t3\t4\n": false, "t\ty\t1\t2\t3\n": false, "0\t1.5\n": false, "": false,
	} {
		if got := LabelFirst(filepath.Join(writeFiles(t, map[string][]byte{"a.tsv": []byte(text)}), "a.tsv")); got != want {
			t.Errorf("%q gave %v", text, got)
		}
	}
}

// checkRows holds what Send relies on.
func checkRows(t *testing.T, rows api.Array) {
	if count := len(rows.Values(nil)); count == 0 || count != rows.Shape[0]*rows.Shape[1] {
		t.Fatalf("%d values have the shape %v", count, rows.Shape)
	}
}

func FuzzWAV(f *testing.F) {
	f.Add(mono(f, 8000, 10))
	f.Add(encode(f, pcm.Config{SampleRate: 48000, BitDepth: 24, Channels: 3}, make([]byte, 18)))
	f.Add(encode(f, pcm.Config{SampleRate: 48000, BitDepth: 64, Channels: 1, Format: wav.SampleFormatFloat}, []float64{1, 2}))
	var reader wavReader
	f.Fuzz(func(t *testing.T, file []byte) {
		if rows, _, err := reader.read(bytes.NewReader(file)); err == nil {
			checkRows(t, rows)
		}
	})
}

func FuzzText(f *testing.F) {
	f.Add(sampleTS)
	f.Add("@dimensions 2\n@data\n1:2\n")
	f.Add("a\t1\t\t3\n")
	f.Add("\"a\"\t\"0,5\"\tNA\r")
	f.Fuzz(func(t *testing.T, text string) {
		for _, parse := range []lineParser{new(tsParser).parse, parseTSV} {
			_ = readLines(strings.NewReader(text), "fuzz", parse, func(s Sequence) error {
				if s.Problem == nil {
					checkRows(t, s.Rows)
				}
				return nil
			})
		}
	})
}
