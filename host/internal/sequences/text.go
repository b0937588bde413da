package sequences

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/lightloop/lightloop/agent/api"
)

// maxLine is room for the longest sequence, with every digit of each value.
const maxLine = 32 * api.MaxSequenceValues

// lineParser gives the sequence on a line, or nil if it has none. An error ends the file.
type lineParser func(line string) (*Sequence, error)

func textSet(path, about string, newParser func() lineParser) *Set {
	return &Set{About: about, Each: func(visit func(Sequence) error) error {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
		return readLines(file, path, newParser(), visit)
	}}
}

func readLines(r io.Reader, path string, parse lineParser, visit func(Sequence) error) error {
	lines := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxLine)
	count := 0
	for number := 1; lines.Scan(); number++ {
		if strings.TrimSpace(lines.Text()) == "" {
			continue
		}
		s, err := parse(lines.Text())
		if err != nil {
			return fmt.Errorf("%s, line %d: %w", path, number, err)
		}
		if s != nil {
			count++
			s.Name, s.Place = strconv.Itoa(count), fmt.Sprintf("%s, line %d", path, number)
			if err := visit(*s); err != nil {
				return err
			}
		}
	}
	switch err := lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return fmt.Errorf("%s has a line past the limit of %d bytes", path, maxLine)
	case err != nil:
		return fmt.Errorf("reading %s: %w", path, err)
	case count == 0:
		return fmt.Errorf("%s holds no sequence", path)
	}
	return nil
}

// newSeries reads one list of values for each channel. Shorter channels end in missing values.
func newSeries(label string, channels []string, separator string) *Sequence {
	s, rows := &Sequence{Item: api.Item{Label: strings.TrimSpace(label)}}, 0
	for _, channel := range channels {
		rows = max(rows, strings.Count(channel, separator)+1)
	}
	if rows > api.MaxSequenceValues/len(channels) {
		s.Problem = fmt.Errorf("it has more than the limit of %d values: cut it into pieces, or take fewer samples", api.MaxSequenceValues)
		return s
	}
	values := slices.Repeat([]float64{math.NaN()}, rows*len(channels))
	for c, channel := range channels {
		for row, text := range strings.Split(channel, separator) {
			if text = strings.TrimSpace(text); text == "" || text == "?" {
				continue
			}
			v, err := strconv.ParseFloat(text, 64)
			if err != nil {
				s.Problem = fmt.Errorf("%.40q is not a number", text)
				return s
			}
			values[row*len(channels)+c] = v
		}
	}
	s.Rows = api.Floats(values, len(channels))
	return s
}

func parseTSV(line string) (*Sequence, error) {
	label, values, found := strings.Cut(line, "\t")
	if !found {
		return &Sequence{Problem: errors.New("it has no tab between a label and values")}, nil
	}
	return newSeries(label, []string{values}, "\t"), nil
}

// LabelFirst says whether path is a .tsv file that starts with a label and several numbers, not a header.
func LabelFirst(path string) bool {
	if !hasEnding(path, ".tsv") {
		return false
	}
	set, err := Open(path)
	if err != nil {
		return false
	}
	found := false
	_ = set.Each(func(s Sequence) error { // whoever reads the file next reports what is wrong with it
		found = s.Problem == nil && s.Rows.Shape[0] > 2
		return io.EOF
	})
	return found
}

// tsParser reads the format of aeon and sktime: comments, @ lines up to @data, and then a line for
// each sequence, with commas between values and colons between the channels and the label.
type tsParser struct {
	inData   bool
	labelled bool
	labels   []string // those declared, in lower case
	channels int      // 0 until declared or seen
}

func (p *tsParser) parse(line string) (*Sequence, error) {
	switch line = strings.TrimSpace(line); {
	case line[0] == '#' || line[0] == '%':
		return nil, nil
	case !p.inData:
		return nil, p.header(strings.Fields(strings.ToLower(line)))
	}
	channels, label := strings.Split(line, ":"), ""
	if p.labelled {
		channels, label = channels[:len(channels)-1], strings.TrimSpace(channels[len(channels)-1])
	}
	if len(channels) == 0 || len(p.labels) > 0 && !slices.Contains(p.labels, strings.ToLower(label)) {
		return &Sequence{Problem: fmt.Errorf("it ends in %.20q, not in a label that @classLabel lists: it may be cut off", label)}, nil
	}
	if p.channels == 0 {
		p.channels = len(channels)
	}
	if len(channels) != p.channels {
		return &Sequence{Problem: fmt.Errorf("it has %d channels where the file has %d", len(channels), p.channels)}, nil
	}
	if p.channels > api.MaxInputs {
		return nil, fmt.Errorf("%d channels are past the limit of %d that fits the board's memory: keep fewer", p.channels, api.MaxInputs)
	}
	return newSeries(label, channels, ","), nil
}

func (p *tsParser) header(words []string) error {
	on := len(words) > 1 && words[1] == "true"
	switch key := words[0]; {
	case key[0] != '@':
		return errors.New("a .ts file needs its @ lines and @data before its sequences")
	case key == "@data":
		p.inData = true
	case key == "@classlabel" && on:
		p.labelled, p.labels = true, words[2:]
	case key == "@timestamps" && on:
		return errors.New("series with time stamps are not read: sample them evenly, and write the values alone")
	case key == "@targetlabel" && on:
		return errors.New("this is a regression set, and only class labels are read")
	case key == "@dimensions" && len(words) > 1:
		var err error
		if p.channels, err = strconv.Atoi(words[1]); err != nil || p.channels < 1 {
			return fmt.Errorf("@dimensions is %.20q, not a count", words[1])
		}
	}
	return nil
}
