package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/lightloop/lightloop/agent/api"
)

// disk is the calls that change the folder, so that a test can fail each in turn.
type disk interface {
	Write(path string, data []byte) error
	Sync(path string) error // a file or a folder
	Rename(from, to string) error
	Remove(path string) error
	Mkdir(path string) error
}

// writeFile replaces a file whole or not at all. The caller holds the store's lock, so one
// temporary name serves, and the next write clears up after a crash.
func writeFile(d disk, path string, data []byte) error {
	folder := filepath.Dir(path)
	temporary := filepath.Join(folder, ".writing")
	err := d.Write(temporary, data)
	if err == nil {
		err = d.Sync(temporary)
	}
	if err == nil {
		err = d.Rename(temporary, path)
	}
	if err != nil {
		_ = d.Remove(temporary) // gives a full disk its space back, if it can
		return err
	}
	return d.Sync(folder)
}

func removeFile(d disk, path string) error {
	if err := d.Remove(path); err != nil {
		return err
	}
	return d.Sync(filepath.Dir(path))
}

// makeFolder is MkdirAll, with each new entry synced.
func makeFolder(d disk, path string) error {
	parent := filepath.Dir(path)
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) || parent == path {
		return err
	}
	if err := makeFolder(d, parent); err != nil {
		return err
	}
	if err := d.Mkdir(path); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	if err := d.Sync(parent); err != nil {
		_ = d.Remove(path) // or the next try would take it for synced
		return err
	}
	return nil
}

func readFile(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > api.MaxModelBytes {
		return nil, api.Errorf(api.Damaged, "it is larger than the limit of %d bytes", api.MaxModelBytes)
	}
	return os.ReadFile(path)
}

type realDisk struct{}

func (realDisk) Write(path string, data []byte) error { return os.WriteFile(path, data, 0o600) }
func (realDisk) Rename(from, to string) error         { return os.Rename(from, to) }
func (realDisk) Remove(path string) error             { return os.Remove(path) }
func (realDisk) Mkdir(path string) error              { return os.Mkdir(path, 0o700) }

func (realDisk) Sync(path string) error {
	mode := os.O_RDWR
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		if runtime.GOOS == "windows" {
			return nil // it cannot sync a folder; NTFS journals renames
		}
		mode = os.O_RDONLY
	}
	file, err := os.OpenFile(path, mode, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
