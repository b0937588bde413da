package output

import (
	"encoding/binary"
	"fmt"
)

// npyHeaderSize leaves room for any row count, and keeps the data aligned to
// 64 bytes as the format asks.
const npyHeaderSize = 128

// NPY streams rows of int16 into a NumPy file whose length is known only at the end.
type NPY struct {
	file    *File
	columns int
	values  int64
}

// CreateNPY starts an array of the given width at path. Defer Discard.
func CreateNPY(path string, columns int) (*NPY, error) {
	file, err := Create(path)
	if err != nil {
		return nil, err
	}
	return &NPY{file: file, columns: columns}, nil
}

// Write appends whole rows of little-endian values.
func (n *NPY) Write(rows []byte) error {
	if len(rows)%(2*n.columns) != 0 {
		return fmt.Errorf("writing %s: %d bytes do not make rows of %d values", n.file.path, len(rows), n.columns)
	}
	offset := npyHeaderSize + 2*n.values
	n.values += int64(len(rows) / 2)
	return n.writeAt(rows, offset)
}

// Commit writes the header and gives the file its name.
func (n *NPY) Commit() error {
	const preamble = "\x93NUMPY\x01\x00" // magic and version 1.0; the dictionary's length follows
	const room = npyHeaderSize - len(preamble) - 2
	dict := fmt.Sprintf("{'descr': '<i2', 'fortran_order': False, 'shape': (%d, %d), }", n.values/int64(n.columns), n.columns)
	header := binary.LittleEndian.AppendUint16([]byte(preamble), uint16(room))
	if err := n.writeAt(fmt.Appendf(header, "%-*s\n", room-1, dict), 0); err != nil {
		return err
	}
	return n.file.Commit()
}

// Discard removes the file, unless it was committed.
func (n *NPY) Discard() { n.file.Discard() }

func (n *NPY) writeAt(b []byte, offset int64) error {
	if _, err := n.file.WriteAt(b, offset); err != nil {
		return fmt.Errorf("writing %s: %w", n.file.path, err)
	}
	return nil
}
