// Package store keeps the agent's state in one folder:
//
//	models/NAME.llm   one file a model
//	learners/NAME     locked while a stream learns on that model
//	spool/            the rows of running jobs
//
// A write is acknowledged only once it would survive a power cut, and one that fails leaves the
// old file. Several processes may share the folder.
package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gofrs/flock"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/model"
)

const (
	modelFolder = "models"
	spoolFolder = "spool"
	extension   = ".llm"
)

// Store is safe for concurrent use.
type Store struct {
	root string
	disk disk

	writing sync.Mutex
	lock    *flock.Flock // against other processes

	quota   int64
	spooled atomic.Int64
}

// Open makes the folder if need be. All spools together may hold quota bytes.
func Open(root string, quota int64) (*Store, error) { return open(root, quota, realDisk{}) }

func open(root string, quota int64, d disk) (*Store, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	s := &Store{root: root, disk: d, lock: flock.New(filepath.Join(root, "lock")), quota: quota}
	for _, folder := range []string{modelFolder, spoolFolder} {
		if err := makeFolder(d, filepath.Join(root, folder)); err != nil {
			return nil, fmt.Errorf("making the state folder: %w", err)
		}
	}
	s.sweepSpools()
	return s, nil
}

var namePattern = regexp.MustCompile(`^[\pL\pN][\pL\pN._-]*$`)

// CheckName refuses a name that could not be a file's on every system.
func CheckName(name string) error {
	if len(name) > 100 || !namePattern.MatchString(name) || !filepath.IsLocal(name+extension) {
		return api.Errorf(api.Invalid, "%.100q cannot be a name: use up to 100 letters, digits, dots, dashes and underscores, starting with a letter or a digit", name)
	}
	return nil
}

func (s *Store) path(name string) string {
	return filepath.Join(s.root, modelFolder, name+extension)
}

// Names lists the models in order.
func (s *Store) Names() ([]string, error) {
	entries, err := os.ReadDir(filepath.Join(s.root, modelFolder))
	var names []string
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), extension); ok && CheckName(name) == nil {
			names = append(names, name)
		}
	}
	return names, err
}

// Load reads and checks a model.
func (s *Store) Load(name string) (*model.Model, error) {
	m, _, err := s.LoadVersion(name)
	return m, err
}

// LoadVersion also says which version of the model it read.
func (s *Store) LoadVersion(name string) (*model.Model, Version, error) {
	if err := CheckName(name); err != nil {
		return nil, Absent, err
	}
	file, err := readFile(s.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, Absent, notFound(name)
	}
	var m *model.Model
	if err == nil {
		m, err = model.Decode(file)
	}
	if api.CodeOf(err) == api.Damaged {
		return nil, Absent, fmt.Errorf("model %q is damaged: %w; import a copy or train it again, with --force", name, err)
	}
	if err != nil {
		return nil, Absent, fmt.Errorf("model %q: %w", name, err)
	}
	return m, versionOf(file), nil
}

func notFound(name string) error {
	return api.Errorf(api.NotFound, "there is no model %q: `lightloop models list` shows those there are", name)
}

// CanSave says whether Save would accept the name, so that a job can refuse before it works.
func (s *Store) CanSave(name string, replace bool) error {
	if err := CheckName(name); err != nil {
		return err
	}
	if _, err := os.Lstat(s.path(name)); err == nil {
		if !replace {
			return api.Errorf(api.Exists, "there is already a model %q: choose another name, or replace it with --force", name)
		}
		return nil
	}
	names, err := s.Names()
	if len(names) >= api.MaxModels {
		return api.Errorf(api.Limit, "the store holds its limit of %d models: remove one with `lightloop models rm`", api.MaxModels)
	}
	return err
}

// Save stores a model durably.
func (s *Store) Save(name string, m *model.Model, replace bool) error {
	file, err := m.Encode()
	if err != nil {
		return err
	}
	return s.exclusively(func() error {
		if err := s.CanSave(name, replace); err != nil {
			return err
		}
		if err := writeFile(s.disk, s.path(name), file); err != nil {
			return fmt.Errorf("storing model %q: %w", name, err)
		}
		return nil
	})
}

// Remove deletes a model, damaged or not.
func (s *Store) Remove(name string) error {
	if err := CheckName(name); err != nil {
		return err
	}
	return s.exclusively(func() error {
		err := removeFile(s.disk, s.path(name))
		if errors.Is(err, fs.ErrNotExist) {
			return notFound(name)
		}
		return err
	})
}

// WriteFile durably stores some other file of the agent's. path is relative to the state folder,
// and is never a user's text unless that passed CheckName.
func (s *Store) WriteFile(path string, data []byte) error {
	path = filepath.Join(s.root, path)
	return s.exclusively(func() error {
		if err := makeFolder(s.disk, filepath.Dir(path)); err != nil {
			return err
		}
		return writeFile(s.disk, path, data)
	})
}

// ReadFile reads what WriteFile stored.
func (s *Store) ReadFile(path string) ([]byte, error) { return readFile(filepath.Join(s.root, path)) }

func (s *Store) exclusively(write func() error) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	if err := s.lock.Lock(); err != nil {
		return fmt.Errorf("locking the state folder: %w", err)
	}
	return errors.Join(write(), s.lock.Unlock())
}
