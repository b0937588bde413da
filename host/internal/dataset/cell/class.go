package cell

import "github.com/lightloop/lightloop/host/internal/dataset/clock"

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
type Classifier struct{ clocks []*clock.Clock }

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
	for i, order := range clock.Orders {
		if i == len(c.clocks) {
			c.clocks = append(c.clocks, clock.New(order))
		}
		if c.clocks[i].Parse(text).Known() {
			return Time
		}
	}
	return Text
}
