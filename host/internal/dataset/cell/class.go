package cell

import (
	"bytes"

	"github.com/lightloop/lightloop/host/internal/dataset/clock"
)

// Class is what a cell looks like when nothing is known of its column.
type Class byte

// The classes.
const (
	Missing  Class = ' '
	Numeric  Class = 'n'
	Quantity Class = 'q' // a number with a unit
	Time     Class = 't'
	Text     Class = 'x'
)

// IsValue reports whether the class is one that a series can be made of.
func (c Class) IsValue() bool { return c != Missing && c != Text }

// Classifier classes cells. It remembers the spellings of times that it has
// met, which makes the next of their kind cheap. The zero Classifier is ready.
type Classifier struct {
	clocks map[string][]*clock.Clock // by pattern of digits, the last to succeed first; none if it is no time
	key    []byte
}

// These bound the memory that a column of free text can take.
const (
	maxPatterns = 1 << 10
	longestTime = 128
)

// Class returns the class of text.
func (c *Classifier) Class(text []byte) Class {
	if _, ok := Plain(text, '.'); ok {
		return Numeric
	}
	if IsMissing(text) {
		return Missing
	}
	if reading, unit := Read(text); unit != "" {
		return Quantity
	} else if reading != NoNumber {
		return Numeric
	}
	clocks := c.clocksFor(text)
	for i, k := range clocks {
		if k.Parse(text).Known() {
			clocks[0], clocks[i] = k, clocks[0]
			return Time
		}
	}
	return Text
}

func (c *Classifier) clocksFor(text []byte) []*clock.Clock {
	if len(text) > longestTime || bytes.ContainsAny(text, ";|\t") || bytes.Count(text, []byte{','}) > 3 {
		return nil
	}
	c.key = append(c.key[:0], text...)
	for i, b := range c.key {
		if b-'0' <= 9 {
			c.key[i] = '0'
		}
	}
	clocks, known := c.clocks[string(c.key)]
	if known {
		return clocks
	}
	if clock.Resembles(string(text)) {
		for _, order := range clock.Orders {
			clocks = append(clocks, clock.New(order))
		}
	}
	if c.clocks == nil || len(c.clocks) == maxPatterns {
		c.clocks = map[string][]*clock.Clock{}
	}
	c.clocks[string(c.key)] = clocks
	return clocks
}
