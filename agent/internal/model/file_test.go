package model

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/looptest"
)

// storedFiles are models as each version of the format wrote them. They are never made again.
func storedFiles(t testing.TB) map[string][]byte {
	t.Helper()
	paths, err := filepath.Glob("testdata/*.llm")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found %d stored models (%v)", len(paths), err)
	}
	files := map[string][]byte{}
	for _, path := range paths {
		if files[path], err = os.ReadFile(path); err != nil {
			t.Fatal(err)
		}
	}
	return files
}

func TestStoredModelsStillGiveTheirAnswers(t *testing.T) {
	for path, file := range storedFiles(t) {
		m, err := Decode(file)
		if err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		if ran, err := m.Verify(t.Context(), looptest.Digital(t)); !ran || err != nil {
			t.Errorf("%s fails its canary: %v", path, err)
		}
		// Strictly decoded, a field that today's Model has lost would be an error.
		if err := api.Unmarshal(file[headBytes:len(file)-checksumBytes], new(Model), true); err != nil {
			t.Errorf("%s does not open whole: %v", path, err)
		}
		again, err := m.Encode()
		if err != nil {
			t.Fatal(err)
		}
		if same, err := Decode(again); err != nil || !reflect.DeepEqual(same.Info(""), m.Info("")) || !reflect.DeepEqual(same.Design(), m.Design()) {
			t.Errorf("%s changes when saved again (%v)", path, err)
		}
	}
}

func TestEveryFlippedBitAndEveryCutIsNoticed(t *testing.T) {
	file := storedFiles(t)[filepath.Join("testdata", "series-v1.llm")]
	for i := range file {
		flipped := slices.Clone(file)
		flipped[i] ^= 1 << (i % 8)
		for _, damaged := range [][]byte{flipped, file[:i]} {
			if _, err := Decode(damaged); api.CodeOf(err) != api.Damaged {
				t.Fatalf("damage at byte %d gave %v", i, err)
			}
		}
	}
}

func sealed(version uint32, body []byte) []byte {
	file := append(binary.LittleEndian.AppendUint32([]byte(modelFormat.Magic), version), body...)
	return binary.LittleEndian.AppendUint32(file, crc32.ChecksumIEEE(file))
}

func TestAGoodChecksumIsNotEnough(t *testing.T) {
	if _, err := Decode(sealed(modelFormat.Version+1, []byte{0x80})); api.CodeOf(err) != api.Incompatible {
		t.Errorf("a later version gave %v", err)
	}
	for _, body := range [][]byte{{0x80}, {0xc0}, {0xdd, 0xff, 0xff, 0xff, 0xff}, {0x80, 0x80}} {
		if _, err := Decode(sealed(1, body)); api.CodeOf(err) != api.Damaged {
			t.Errorf("% x gave %v", body, err)
		}
	}
	for name, spoil := range map[string]func(*Model){
		"weights": func(m *Model) { m.Series.Readouts[0].Correction.Values = []float64{1} },
		"NaN":     func(m *Model) { m.Series.Readouts[0].Linear.Values[0] = math.NaN() },
		"nodes":   func(m *Model) { m.Series.Design.Nodes = 0 },
		"lags":    func(m *Model) { m.Series.Design.Lags++ },
		"warm-up": func(m *Model) { m.Series.Warmup = math.MaxInt },
		"scales":  func(m *Model) { m.Series.Scales = nil },
		"canary":  func(m *Model) { m.Canary.Tolerance = nil },
	} {
		m, _ := Decode(storedFiles(t)[filepath.Join("testdata", "series-v1.llm")])
		spoil(m)
		file, _ := modelFormat.Seal(m)
		if _, err := Decode(file); api.CodeOf(err) != api.Damaged {
			t.Errorf("bad %s gave %v", name, err)
		}
	}
}

// FuzzModel seals each body, so that it gets past the checksum. Whatever decodes must also run.
func FuzzModel(f *testing.F) {
	for _, file := range storedFiles(f) {
		f.Add(file[headBytes : len(file)-checksumBytes])
	}
	loop := looptest.Digital(f)
	f.Fuzz(func(t *testing.T, body []byte) {
		m, err := Decode(sealed(modelFormat.Version, body))
		if err != nil {
			return
		}
		m.Info("fuzz")
		if _, err := m.Verify(t.Context(), loop); err != nil && api.CodeOf(err) != api.Incompatible {
			t.Fatalf("a model that passed its checks cannot run: %v", err)
		}
		if _, err := m.Encode(); err != nil {
			t.Fatalf("a model that was read cannot be written: %v", err)
		}
	})
}
