package sequences

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// recording is a WAV file that has not been read yet.
type recording struct{ path, name, label string }

// Named is a set of WAV files, each labelled by what comes before the first underscore of its name.
func Named(paths []string) *Set {
	recordings := make([]recording, len(paths))
	for i, path := range paths {
		recordings[i] = recording{path: path, name: filepath.Base(path)}
		if label, _, found := strings.Cut(recordings[i].name, "_"); found {
			recordings[i].label = label
		}
	}
	return soundSet("their names up to the first _", recordings)
}

func hidden(name string) bool { return strings.HasPrefix(name, ".") || name == "__MACOSX" }

// openFolder labels by sub-folder if any holds a recording, and otherwise by name.
func openFolder(root string) (*Set, error) {
	entries, err := os.ReadDir(root)
	if err != nil {
		return nil, err
	}
	var filed []recording
	var loose []string
	for _, entry := range entries {
		name, path := entry.Name(), filepath.Join(root, entry.Name())
		switch info, err := os.Stat(path); { // this follows links
		case hidden(name):
		case err == nil && info.IsDir():
			found, err := listClass(path, name)
			if err != nil {
				return nil, err
			}
			filed = append(filed, found...)
		case hasEnding(name, ".wav"):
			loose = append(loose, path)
		}
	}
	switch {
	case len(filed) > 0:
		for _, path := range loose {
			filed = append(filed, recording{path: path, name: filepath.Base(path)})
		}
		return soundSet("sub-folder", filed), nil
	case len(loose) > 0:
		return Named(loose), nil
	}
	return nil, fmt.Errorf("%s holds no .wav file, in itself or in a sub-folder", root)
}

// listClass finds the recordings at any depth in a class's folder.
func listClass(folder, label string) (found []recording, err error) {
	// The separator makes the walk enter a folder that is itself a link.
	err = filepath.WalkDir(folder+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case hidden(entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case hidden(entry.Name()) || entry.IsDir() || !hasEnding(path, ".wav"):
			return nil
		}
		within, err := filepath.Rel(folder, path)
		found = append(found, recording{path, label + "/" + filepath.ToSlash(within), label})
		return err
	})
	return found, err
}

func soundSet(labelledBy string, recordings []recording) *Set {
	set := &Set{About: "recordings labelled by " + labelledBy, Rate: usualRate(recordings)}
	for _, r := range recordings {
		set.Files = append(set.Files, r.path)
	}
	set.Each = func(visit func(Sequence) error) error {
		var reader wavReader
		for _, r := range recordings {
			s := Sequence{Name: r.name, Place: r.path}
			s.Label = r.label
			s.Rows, s.Rate, s.Problem = reader.readFile(r.path)
			if err := visit(s); err != nil {
				return err
			}
		}
		return nil
	}
	return set
}

// usualRate is the median over a few recordings spread through the list, or 0 if none can be read.
func usualRate(recordings []recording) int {
	const few = 15
	var reader wavReader
	var rates []int
	for i := 0; i < len(recordings); i += 1 + len(recordings)/few {
		if _, rate, err := reader.readFile(recordings[i].path); err == nil {
			rates = append(rates, rate)
		}
	}
	if len(rates) == 0 {
		return 0
	}
	slices.Sort(rates)
	return rates[(len(rates)-1)/2]
}
