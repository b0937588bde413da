package store

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// node is a file or a folder as the medium has it: only what was synced.
type node struct {
	data    []byte
	entries map[string]*node // nil for a file
}

// fragileDisk works on a real folder, fails one call, and tracks what a power cut would leave.
type fragileDisk struct {
	realDisk
	calls, failAt int
	dead          bool // every call from failAt on fails, as after a power cut
	nodes         map[string]*node
}

func newFragileDisk(root string, failAt int, dead bool) *fragileDisk {
	return &fragileDisk{failAt: failAt, dead: dead, nodes: map[string]*node{root: {entries: map[string]*node{}}}}
}

func (d *fragileDisk) fails() bool {
	d.calls++
	return d.calls == d.failAt || d.dead && d.calls > d.failAt
}

func (d *fragileDisk) Write(path string, data []byte) error {
	if d.nodes[path] == nil {
		d.nodes[path] = new(node)
	}
	d.nodes[path].data = []byte("garbled")
	if d.fails() {
		return errors.Join(syscall.ENOSPC, d.realDisk.Write(path, data[:len(data)/2]))
	}
	return d.realDisk.Write(path, data)
}

func (d *fragileDisk) Sync(path string) (err error) {
	if d.fails() {
		return syscall.EIO
	}
	n := d.nodes[path]
	if n.entries == nil {
		n.data, err = os.ReadFile(path)
		return err
	}
	n.entries = d.children(path)
	return nil
}

func (d *fragileDisk) children(folder string) map[string]*node {
	entries := map[string]*node{}
	for path, n := range d.nodes {
		if filepath.Dir(path) == folder {
			entries[filepath.Base(path)] = n
		}
	}
	return entries
}

func (d *fragileDisk) Rename(from, to string) error {
	if d.fails() {
		return syscall.EIO
	}
	d.nodes[to] = d.nodes[from]
	delete(d.nodes, from)
	return d.realDisk.Rename(from, to)
}

func (d *fragileDisk) Remove(path string) error {
	if d.fails() {
		return syscall.EIO
	}
	delete(d.nodes, path)
	return d.realDisk.Remove(path)
}

func (d *fragileDisk) Mkdir(path string) error {
	if d.fails() {
		return syscall.ENOSPC
	}
	d.nodes[path] = &node{entries: map[string]*node{}}
	return d.realDisk.Mkdir(path)
}

// afterCut writes out what the medium holds. If eager, entries reached it without a sync, though
// contents did not.
func (d *fragileDisk) afterCut(t *testing.T, n *node, from, to string, eager bool) {
	entries := n.entries
	if eager {
		entries = d.children(from)
	}
	for name, child := range entries {
		path := filepath.Join(to, name)
		if child.entries == nil {
			must(t, os.WriteFile(path, child.data, 0o600))
			continue
		}
		must(t, os.Mkdir(path, 0o700))
		d.afterCut(t, child, filepath.Join(from, name), path, eager)
	}
}

// history creates the store, saves two models, replaces one and removes the other. It gives, for
// each name, the rows of the versions that may now be there; 0 is none.
func history(t *testing.T, root string, d disk) map[string][]int64 {
	allowed := map[string][]int64{"a": {0}, "b": {0}}
	s, err := open(root, 0, d)
	if err != nil {
		return allowed
	}
	for _, step := range []struct {
		name string
		rows int64
	}{{"a", 1}, {"b", 2}, {"a", 3}, {"b", 0}} {
		if step.rows == 0 {
			err = s.Remove(step.name)
		} else {
			err = s.Save(step.name, sample(t, step.rows), true)
		}
		if err == nil {
			allowed[step.name] = nil
		}
		allowed[step.name] = append(allowed[step.name], step.rows)
	}
	return allowed
}

func TestEveryCallFailsInTurn(t *testing.T) {
	root := t.TempDir()
	counting := newFragileDisk(root, -1, false)
	history(t, filepath.Join(root, "var", "state"), counting)
	if counting.calls < 20 {
		t.Fatalf("the history makes only %d calls", counting.calls)
	}
	for failAt := 1; failAt <= counting.calls+1; failAt++ {
		for _, dead := range []bool{false, true} {
			root := t.TempDir()
			d := newFragileDisk(root, failAt, dead)
			allowed := history(t, filepath.Join(root, "var", "state"), d)
			lazy, eager := t.TempDir(), t.TempDir()
			d.afterCut(t, d.nodes[root], root, lazy, false)
			d.afterCut(t, d.nodes[root], root, eager, true)
			for _, survivor := range []string{root, lazy, eager} {
				expect(t, failAt, filepath.Join(survivor, "var", "state"), allowed)
			}
		}
	}
}

func expect(t *testing.T, failAt int, root string, allowed map[string][]int64) {
	t.Helper()
	s, err := open(root, 0, unsyncedDisk{})
	must(t, err)
	for name, versions := range allowed {
		var rows int64
		if m, err := s.Load(name); err == nil {
			rows = m.Rows
		} else if !strings.Contains(err.Error(), "no model") {
			t.Fatalf("after call %d failed: %v", failAt, err)
		}
		if !slices.Contains(versions, rows) {
			t.Fatalf("after call %d failed, %s is version %d, want one of %v", failAt, name, rows, versions)
		}
	}
	must(t, s.Save("a", sample(t, 9), true))
}

// unsyncedDisk spares the time of syncs that no test looks at.
type unsyncedDisk struct{ realDisk }

func (unsyncedDisk) Sync(string) error { return nil }
