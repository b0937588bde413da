// Package dataset reads users' tables of numbers, in bounded memory.
//
// Open takes a sample of rows from a source, finds the header in it, and surveys
// the rows below for each column's kind, its decimal mark, and the file's times.
// Where the sample leaves a doubt the survey reads on, and a doubt that the
// whole file leaves is an error or a note, never a silent guess. Select then
// chooses columns, and Read streams their rows in time order.
package dataset

import (
	"errors"
	"fmt"

	"github.com/lightloop/lightloop/host/internal/dataset/cell"
	"github.com/lightloop/lightloop/host/internal/dataset/clock"
	"github.com/lightloop/lightloop/host/internal/dataset/source"
	"github.com/lightloop/lightloop/host/internal/output"
)

// Stamp is the time of a row. The zero Stamp is an unknown time, and prints as nothing.
type Stamp = clock.Stamp

// Table is an open file.
type Table struct {
	Columns []Column

	name     string // of the file, for messages
	opts     Options
	missing  sentinels
	classes  cell.Classifier
	src      *source.Source
	body     body
	head     head
	time     timeline
	need     int  // cells in a whole row
	hasNames bool // the file names some column
	surveyed bool
	notes    []string

	selected []int
	reversed *reversed
	err      error // ends the reading, once the rows before it are delivered
	rows     int64
	short    incidents  // rows with too few cells
	bad      incidents  // rows that OnBadRow let pass
	repeated incidents  // repeats of the header
	untimed  bool       // some row has had no time
	sum      runningSum // of the first selected column
	previous int        // cells in the last row read
}

// Open reads enough of the file at path to know its columns. "-" is standard input.
func Open(path string, opts Options) (*Table, error) {
	t := &Table{name: output.Printable(path), opts: opts}
	if path == "-" {
		t.name = "standard input"
	}
	t.missing.add(opts.Missing...)
	var err error
	t.src, err = source.Open(path, source.Options{Separator: opts.separator, Sheet: opts.sheet, Live: opts.Live, Name: opts.Name})
	if err != nil {
		return nil, t.inFile(err)
	}
	t.body = body{src: t.src, live: opts.Live, keepBlanks: t.missing.blank}
	t.notes = t.src.Notes
	if opts.Live {
		err = t.openLive()
	} else {
		err = t.open()
	}
	if err != nil {
		return nil, errors.Join(t.inFile(err), t.Close())
	}
	return t, nil
}

func (t *Table) open() error {
	sample, err := t.body.takeSample()
	if err != nil {
		return err
	}
	if err := t.findHead(sample); err != nil {
		return err
	}
	t.nameColumns()
	return t.survey()
}

// Missing returns the user's own spellings of a missing value.
func (t *Table) Missing() []string { return t.opts.Missing }

// HasTime reports whether the rows carry times.
func (t *Table) HasTime() bool { return t.time.present }

// IsWide reports whether the whole table has fewer rows than columns.
func (t *Table) IsWide() bool { return t.body.whole && len(t.body.sample) < len(t.Columns) }

// After returns the time that many steps after s, or an unknown time if the file has no steady step.
func (t *Table) After(s Stamp, steps int) Stamp { return t.time.after(s, steps) }

// AppendTime appends s to dst in the file's own spelling.
func (t *Table) AppendTime(dst []byte, s Stamp) []byte { return t.time.clock.Append(dst, s) }

// Progress is the share of the file that has been read, from 0 to 1.
func (t *Table) Progress() float64 {
	if t.reversed != nil {
		return t.reversed.progress()
	}
	return t.src.Progress()
}

// Close releases the file.
func (t *Table) Close() error { return t.src.Close() }

// inFile puts the name of the file before an error.
func (t *Table) inFile(err error) error { return fmt.Errorf("%s: %w", t.name, err) }

// note records something that the user should know. Text from the file goes in with %q.
func (t *Table) note(format string, args ...any) {
	t.notes = append(t.notes, fmt.Sprintf(format, args...))
}

// class is the class of a cell, given the user's own spellings of missing.
func (t *Table) class(text []byte) cell.Class {
	if t.missing.hasWord(text) {
		return cell.Missing
	}
	return t.classes.Class(text)
}
