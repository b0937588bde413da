package store

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/model"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// sample is a model that its rows tell from others.
func sample(t *testing.T, rows int64) *model.Model {
	t.Helper()
	file, err := os.ReadFile("../model/testdata/series-v1.llm")
	must(t, err)
	m, err := model.Decode(file)
	must(t, err)
	m.Rows = rows
	return m
}

func newStore(t *testing.T, root string) *Store {
	t.Helper()
	s, err := Open(root, 100)
	must(t, err)
	return s
}

func TestNamesStayInTheStore(t *testing.T) {
	root := t.TempDir()
	s := newStore(t, filepath.Join(root, "state"))
	for _, name := range []string{"", ".", "..", "../x", "../../x", "/tmp/x", `..\x`, "a/b", ".writing", "-rf", "a\x00", "a\n", "c:x", "a b", strings.Repeat("x", 101)} {
		_, loading := s.Load(name)
		for _, err := range []error{s.Save(name, sample(t, 1), true), loading, s.Remove(name)} {
			if api.CodeOf(err) != api.Invalid {
				t.Errorf("%q gave %v", name, err)
			}
		}
	}
	for _, name := range []string{"pm2.5", "Größe_1-b"} {
		must(t, s.Save(name, sample(t, 1), false))
	}
	if names, err := s.Names(); err != nil || !slices.Equal(names, []string{"Größe_1-b", "pm2.5"}) {
		t.Errorf("the store holds %q (%v)", names, err)
	}
}

func TestOnlyOneOfManyWritersTakesAName(t *testing.T) {
	root := t.TempDir()
	var winners atomic.Int64
	var writers sync.WaitGroup
	for range 8 {
		s, m := newStore(t, root), sample(t, 1)
		writers.Go(func() {
			if err := s.Save("a", m, false); err == nil {
				winners.Add(1)
			} else if api.CodeOf(err) != api.Exists {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if winners.Load() != 1 {
		t.Errorf("%d writers succeeded", winners.Load())
	}
}

func TestADamagedModelStopsNoOther(t *testing.T) {
	s := newStore(t, t.TempDir())
	must(t, s.Save("good", sample(t, 1), false))
	must(t, s.Save("bad", sample(t, 1), false))
	must(t, os.Truncate(s.path("bad"), 100))
	if _, err := s.Load("bad"); api.CodeOf(err) != api.Damaged || !strings.Contains(err.Error(), "train it again") {
		t.Errorf("the damaged model gave %v", err)
	}
	_, err := newStore(t, s.root).Load("good")
	must(t, err)
	must(t, s.Remove("bad"))
}

func TestTheLimitOfModels(t *testing.T) {
	s := newStore(t, t.TempDir())
	for i := range api.MaxModels {
		must(t, os.WriteFile(s.path("m"+strconv.Itoa(i)), nil, 0o600))
	}
	if err := s.Save("another", sample(t, 1), false); api.CodeOf(err) != api.Limit {
		t.Errorf("got %v", err)
	}
	must(t, s.Save("m0", sample(t, 1), true))
}

func TestSpoolsShareTheQuota(t *testing.T) {
	s := newStore(t, t.TempDir())
	first, err := s.NewSpool()
	must(t, err)
	second, err := s.NewSpool()
	must(t, err)
	defer second.Close()
	rows := api.Floats([]float64{1, 2, 3, 4, 5, 6, 7, 8}, 1).Data
	must(t, first.Append(rows))
	if err := second.Append(rows); api.CodeOf(err) != api.Limit {
		t.Errorf("past the quota: %v", err)
	}
	first.Close()
	must(t, second.Append(rows))
	got := make([]float64, 2)
	if err := second.ReadValues(got, 5); err != nil || !slices.Equal(got, []float64{6, 7}) {
		t.Errorf("read %v (%v)", got, err)
	}
}
