package pipeline

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/lightloop/lightloop/agent/api"
)

// codec reads one model's rows and writes its answers.
type codec struct {
	Config
	shape   api.Shape
	names   []string  // of a row's values, in the order of a row that has no names
	classes []string  // if the last of them is a label
	fields  []string  // of an answer
	codes   []float64 // numbers that stand for a missing value
	words   []string  // and other text that does
}

// row is the model's columns. Values is nil for a message that holds no row.
type row struct {
	values   []float64
	numbered bool
	sequence int64
}

func newCodec(config Config, shape api.Shape) (*codec, error) {
	c := &codec{Config: config, shape: shape, names: shape.Columns(), fields: []string{"row"}}
	if wildcards(c.FromTopic) != "" {
		c.fields = []string{"sensor", "row"}
	}
	if c.Sequence != "" {
		c.fields = append(c.fields, "sequence")
	}
	c.addCodes(shape.Missing)
	label, classes := api.RowClasses(shape.Targets)
	switch {
	case classes != nil:
		c.names, c.classes, c.fields = append(c.names[:len(shape.Inputs)], label), classes, append(c.fields, "prediction")
	case c.Format == formatNumber && len(shape.Targets) > 1:
		return nil, errors.New("a bare number cannot hold several targets: use the format json")
	default:
		for _, field := range []string{"prediction", "lower", "upper", "anomaly"} {
			c.fields = append(c.fields, api.PerTarget(field, shape.Targets)...)
		}
	}
	c.fields = append(c.fields, "flag")
	return c, nil
}

// read decodes a message. A device's line may be a new header instead.
func (c *codec) read(payload []byte, header *[]string) (r row, err error) {
	var value any
	switch payload = bytes.TrimPrefix(payload, []byte("\ufeff")); {
	case len(payload) == 0: // as clears a retained message
		return r, errors.New("a message is empty")
	case c.FromDevice != "":
		if value, err = c.readLine(payload, header); value == nil {
			return r, err
		}
	case c.Format == formatMsgpack:
		value, err = readMsgpack(payload)
	case c.isMissing(string(payload)):
	default:
		if value, err = number(string(payload)); err != nil {
			value = nil
			err = json.Unmarshal(payload, &value)
		}
	}
	if err != nil {
		return r, fmt.Errorf("a message is not %s: %w", c.Format, err)
	}
	cells, named := value.(map[string]any)
	if !named {
		if cells, err = c.name(value); err != nil {
			return r, err
		}
	}
	return c.pick(cells)
}

func readMsgpack(payload []byte) (value any, err error) {
	frame, err := api.ReadFrame(bufio.NewReader(bytes.NewReader(payload)), nil, api.Bounds{Bytes: maxPayload, Values: maxPayload})
	if err != nil {
		return nil, err
	}
	if len(frame) < len(payload) { // any text begins with a valid number
		return nil, errors.New("it holds more than one value")
	}
	err = api.Unmarshal(frame, &value, false)
	return value, err
}

// readLine gives a CSV line's cells, by name if there has been a header.
func (c *codec) readLine(line []byte, header *[]string) (any, error) {
	reader := csv.NewReader(bytes.NewReader(line))
	reader.TrimLeadingSpace = true
	cells, err := reader.Read()
	if err != nil {
		return nil, fmt.Errorf("a line is not CSV: %w", err)
	}
	list, named := make([]any, len(cells)), map[string]any{}
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
		if list[i] = cells[i]; i < len(*header) {
			named[(*header)[i]] = cells[i]
		}
	}
	switch {
	case slices.ContainsFunc(cells, c.isHeading):
		*header = cells
		return nil, nil
	case *header == nil:
		return list, nil
	case len(cells) != len(*header):
		return nil, fmt.Errorf("a line has %d cells and its header %d", len(cells), len(*header))
	}
	return named, nil
}

func (c *codec) isHeading(cell string) bool {
	_, err := number(cell)
	return err != nil && slices.Contains(c.shape.Inputs, cell)
}

// name takes a value or a list as the inputs, or as those and the targets.
func (c *codec) name(value any) (map[string]any, error) {
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	if len(list) != len(c.shape.Inputs) && len(list) != len(c.names) {
		return nil, fmt.Errorf("a row has %d values and no names, and the model takes %q", len(list), c.names)
	}
	cells := map[string]any{}
	for i, cell := range list {
		cells[c.names[i]] = cell
	}
	return cells, nil
}

func (c *codec) pick(cells map[string]any) (r row, err error) {
	if !slices.ContainsFunc(c.shape.Inputs, func(name string) bool { _, there := cells[name]; return there }) {
		return r, fmt.Errorf("a row has none of the model's inputs, %q", c.shape.Inputs)
	}
	values := make([]float64, len(c.names))
	for i, name := range c.names {
		cell := cells[name]
		if c.isMissing(cell) {
			cell = nil
		}
		if c.classes != nil && i == len(c.shape.Inputs) {
			values, err = c.appendClass(values[:i], cell)
		} else {
			values[i], err = number(cell)
		}
		if err != nil {
			return r, fmt.Errorf("%q: %w", name, err)
		}
	}
	if r.numbered = c.Sequence != ""; r.numbered {
		sequence, err := number(cells[c.Sequence])
		if err != nil || !(sequence >= 0 && sequence < 1<<53) || sequence != math.Trunc(sequence) {
			return r, fmt.Errorf("a row has no whole number in %q", c.Sequence)
		}
		r.sequence = int64(sequence)
	}
	r.values = values
	return r, nil
}

// addCodes reads them as --missing does: a comma is a decimal mark if it can be, and otherwise makes a list.
func (c *codec) addCodes(codes []string) {
	for _, code := range codes {
		switch v, err := number(strings.Replace(code, ",", ".", 1)); {
		case err == nil:
			c.codes = append(c.codes, v)
		case strings.Contains(code, ","):
			c.addCodes(strings.Split(code, ","))
		default:
			c.words = append(c.words, strings.TrimSpace(code))
		}
	}
}

// isMissing knows the model's own codes: a number by its value, and a word in either case.
func (c *codec) isMissing(cell any) bool {
	if len(c.shape.Missing) == 0 {
		return false
	}
	if v, err := number(cell); err == nil {
		_, narrow := cell.(float32) // which cannot hold a code such as -999.9 exactly
		return slices.ContainsFunc(c.codes, func(code float64) bool { return code == v || narrow && float32(code) == float32(v) })
	}
	text, _ := cell.(string)
	return slices.ContainsFunc(c.words, func(code string) bool { return strings.EqualFold(code, strings.TrimSpace(text)) })
}

func (c *codec) appendClass(values []float64, cell any) ([]float64, error) {
	if cell == nil || cell == "" {
		return api.AppendClass(values, math.NaN(), len(c.classes)), nil
	}
	class := slices.Index(c.classes, fmt.Sprint(cell))
	if class < 0 {
		return nil, fmt.Errorf("%.40q is not one of the classes", fmt.Sprint(cell))
	}
	return api.AppendClass(values, float64(class), len(c.classes)), nil
}

// number reads a decoded cell. One that is absent or empty is NaN.
func number(cell any) (float64, error) {
	switch v := reflect.ValueOf(cell); {
	case cell == nil || cell == "":
		return math.NaN(), nil
	case cell == true:
		return 1, nil
	case cell == false:
		return 0, nil
	case v.CanFloat() || v.CanInt() || v.CanUint():
		return v.Convert(reflect.TypeFor[float64]()).Float(), nil
	case v.Kind() == reflect.String:
		if parsed, err := strconv.ParseFloat(strings.TrimSpace(v.String()), 64); err == nil {
			return parsed, nil
		}
	}
	return 0, fmt.Errorf("%.40q is not a number", fmt.Sprint(cell))
}
