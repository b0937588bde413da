package dataset

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/lightloop/lightloop/host/internal/dataset/clock"
)

// reversed holds the rows of a file that runs newest first, as records of one
// size in a temporary file, so that they can be read from the end.
type reversed struct {
	file        *os.File
	size        int // of a record: the values, then the time
	total, left int64
	block       []byte
}

func (r *reversed) progress() float64 { return 1 - float64(r.left)/float64(max(r.total, 1)) }

func (t *Table) spool() (*reversed, error) {
	file, err := t.src.TempFile()
	if err != nil {
		return nil, err
	}
	r, width := &reversed{file: file, size: 8*len(t.selected) + clock.StampSize}, len(t.selected)
	w := bufio.NewWriterSize(file, 1<<16)
	for b := new(Batch); err == nil; b.reset() {
		err = t.readForwards(b, 256)
		for i := range b.Rows {
			record := w.AvailableBuffer()
			for _, v := range b.Values[i*width:][:width] {
				record = binary.LittleEndian.AppendUint64(record, math.Float64bits(v))
			}
			var when Stamp
			if t.time.present {
				when = b.Times[i]
			}
			_, _ = w.Write(when.Pack(record)) // Flush reports any failure
		}
		r.total += int64(b.Rows)
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	if err := w.Flush(); err != nil {
		return nil, fmt.Errorf("turning the rows round: %w; set TMPDIR to a folder with room", err)
	}
	r.left = r.total
	return r, nil
}

func (t *Table) readReversed(b *Batch, maxRows int) (err error) {
	if t.reversed == nil {
		if t.reversed, err = t.spool(); err != nil {
			return err
		}
	}
	r := t.reversed
	rows := int(min(r.left, int64(maxRows)))
	if rows == 0 {
		return io.EOF
	}
	r.left -= int64(rows)
	r.block = slices.Grow(r.block[:0], rows*r.size)[:rows*r.size]
	if _, err := r.file.ReadAt(r.block, r.left*int64(r.size)); err != nil {
		return fmt.Errorf("turning the rows round: %w", err)
	}
	for i := rows - 1; i >= 0; i-- {
		record := r.block[i*r.size:]
		for range t.selected {
			b.Values, record = append(b.Values, math.Float64frombits(binary.LittleEndian.Uint64(record))), record[8:]
		}
		if t.time.present {
			b.Times = append(b.Times, clock.Unpack(record))
		}
	}
	b.Rows = rows
	return nil
}
