package store

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/kernel"
)

// Spool is a job's bytes on disk, gone when it is closed or the agent dies. One goroutine uses it
// at a time.
type Spool struct {
	store  *Store
	file   *os.File
	size   int64
	buffer []byte
}

// NewSpool starts an empty one.
func (s *Store) NewSpool() (*Spool, error) {
	file, err := os.CreateTemp(filepath.Join(s.root, spoolFolder), "")
	if err != nil {
		return nil, fmt.Errorf("starting a spool: %w", err)
	}
	_ = os.Remove(file.Name()) // Windows refuses while it is open: Close or the next Open does it there
	return &Spool{store: s, file: file}, nil
}

// sweepSpools removes what a crash left. Spools in use have no name, or cannot be removed.
func (s *Store) sweepSpools() {
	entries, _ := os.ReadDir(filepath.Join(s.root, spoolFolder))
	for _, entry := range entries {
		_ = os.Remove(filepath.Join(s.root, spoolFolder, entry.Name()))
	}
}

// Append adds all of data or none.
func (s *Spool) Append(data []byte) error {
	size := int64(len(data))
	if s.store.spooled.Add(size) > s.store.quota {
		s.store.spooled.Add(-size)
		return api.Errorf(api.Limit, "the rows are past the spool's quota of %d MiB, at 8 bytes a value: use fewer rows or columns, or raise the agent's quota", s.store.quota>>20)
	}
	if _, err := s.file.WriteAt(data, s.size); err != nil {
		s.store.spooled.Add(-size)
		return fmt.Errorf("spooling the rows: %w", err)
	}
	s.size += size
	return nil
}

// Size is the bytes appended.
func (s *Spool) Size() int64 { return s.size }

// Read gives a range of the bytes, valid until the next read.
func (s *Spool) Read(at int64, count int) ([]byte, error) {
	s.buffer = slices.Grow(s.buffer[:0], count)[:count]
	return s.buffer, s.read(s.buffer, at)
}

// ReadValues reads a spool of little-endian float64, from a position counted in them.
func (s *Spool) ReadValues(dst []float64, at int64) error { return s.read(kernel.Bytes(dst), 8*at) }

func (s *Spool) read(dst []byte, at int64) error {
	if _, err := s.file.ReadAt(dst, at); err != nil {
		return fmt.Errorf("reading the spool: %w", err)
	}
	return nil
}

// Close gives the space back.
func (s *Spool) Close() {
	_ = s.file.Close() // nothing in it is wanted
	_ = os.Remove(s.file.Name())
	s.store.spooled.Add(-s.size)
	s.size = 0
}
