package output

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// File is an output file that takes its name only once it is complete, so that
// a failure leaves whatever was there before.
type File struct {
	*os.File
	path string
}

// Create starts a file that Commit will put at path. Defer Discard.
func Create(path string) (*File, error) {
	if path == "-" {
		return nil, errors.New("this cannot be written to standard output: name a file")
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	mode := os.FileMode(0o666)
	if old, err := os.Stat(path); err == nil {
		if !old.Mode().IsRegular() {
			return nil, fmt.Errorf("cannot write %s: it is a folder or a device; name a file", path)
		}
		mode = old.Mode().Perm()
	}
	draft := filepath.Join(filepath.Dir(path), ".lightloop-"+rand.Text())
	f, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	return &File{f, path}, nil
}

// Commit closes the file and gives it its name.
func (f *File) Commit() error {
	err := errors.Join(f.Sync(), f.Close())
	if err == nil {
		err = os.Rename(f.Name(), f.path)
	}
	if err != nil {
		return fmt.Errorf("writing %s: %w", f.path, err)
	}
	return nil
}

// Discard removes the file, unless it was committed.
func (f *File) Discard() {
	_ = f.Close()
	_ = os.Remove(f.Name())
}

// WriteFile puts data at path, all of it or none.
func WriteFile(path string, data []byte) error {
	file, err := Create(path)
	if err != nil {
		return err
	}
	defer file.Discard()
	if _, err := file.Write(data); err != nil {
		return err
	}
	return file.Commit()
}
