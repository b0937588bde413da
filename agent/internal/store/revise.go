package store

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/model"
)

const learnerFolder = "learners"

// Version tells one content of a model's file from another.
type Version struct {
	size     int
	checksum uint32
}

// Absent is the version of a model that is not there.
var Absent Version

// A file ends with its own IEEE checksum, which makes the IEEE checksum of every whole file the same.
var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func versionOf(file []byte) Version { return Version{len(file), crc32.Checksum(file, castagnoli)} }

// Version is that of the stored model.
func (s *Store) Version(name string) (Version, error) {
	if err := CheckName(name); err != nil {
		return Absent, err
	}
	file, err := readFile(s.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return versionOf(file), err
}

// ErrChanged means that someone else has replaced or removed a model.
var ErrChanged = errors.New("it was replaced or removed in the meantime")

// Revise stores a model only if the stored one is still the version that it came from. Whether or
// not it fails, it returns the version to revise next.
func (s *Store) Revise(name string, m *model.Model, from Version) (Version, error) {
	file, err := m.Encode()
	if err != nil {
		return from, err
	}
	err = s.exclusively(func() error {
		stored, err := s.Version(name)
		if err == nil && stored != from {
			err = api.Errorf(api.Exists, "%w", ErrChanged)
		}
		if err == nil {
			err = s.CanSave(name, true)
		}
		if err != nil {
			return err
		}
		err = writeFile(s.disk, s.path(name), file)
		if stored, _ := s.Version(name); err == nil || stored == versionOf(file) { // its last sync may be all that failed
			from = versionOf(file)
		}
		return err
	})
	if err != nil {
		err = fmt.Errorf("storing model %q: %w", name, err)
	}
	return from, err
}

// Lease makes the caller the model's one learner, among all processes, until it calls release or ends.
func (s *Store) Lease(name string) (release func() error, err error) {
	if err := CheckName(name); err != nil {
		return nil, err
	}
	folder := filepath.Join(s.root, learnerFolder)
	if err := makeFolder(s.disk, folder); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(folder, name))
	switch locked, err := lock.TryLock(); {
	case err != nil:
		return nil, fmt.Errorf("locking model %q: %w", name, err)
	case !locked:
		return nil, api.Errorf(api.Exists, "a stream or a pipeline is learning on model %q: stop that first, or use a copy (`lightloop models export`, then `import`)", name)
	}
	return lock.Unlock, nil
}
