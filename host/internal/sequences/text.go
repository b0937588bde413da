package sequences

import (
	"bufio"
	"bytes"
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
	"github.com/lightloop/lightloop/host/internal/dataset/cell"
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
	lines.Split(lineSplitter())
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

// lineSplitter is bufio.ScanLines, but a lone carriage return ends a line too, and a long line is searched only once.
func lineSplitter() bufio.SplitFunc {
	searched := 0
	return func(data []byte, atEOF bool) (int, []byte, error) {
		end := len(data)
		if at := bytes.IndexAny(data[searched:], "\r\n"); at >= 0 {
			end = searched + at
		}
		if searched = end; len(data) == 0 || end+1 >= len(data) && !atEOF {
			return 0, nil, nil
		}
		searched = 0
		if bytes.HasPrefix(data[end:], []byte("\r\n")) {
			return end + 2, data[:end], nil
		}
		return min(end+1, len(data)), data[:end], nil
	}
}

// bare is a cell without the spaces and quotes around it.
func bare(text string) string {
	text = strings.TrimSpace(text)
	if last := len(text) - 1; last > 0 && text[0] == '"' && text[last] == '"' {
		return strings.TrimSpace(strings.ReplaceAll(text[1:last], `""`, `"`))
	}
	return text
}

// newSeries reads one list of values for each channel. Shorter channels end in missing values.
func newSeries(label string, channels []string, separator string) *Sequence {
	s, rows := &Sequence{Item: api.Item{Label: bare(label)}}, 0
	for _, channel := range channels {
		rows = max(rows, strings.Count(channel, separator)+1)
	}
	if rows > api.MaxSequenceValues/len(channels) {
		s.Problem = fmt.Errorf("it has more than the limit of %d values: cut it into pieces, or take fewer samples", api.MaxSequenceValues)
		return s
	}
	values := slices.Repeat([]float64{math.NaN()}, rows*len(channels))
	for c, channel := range channels {
		cells := strings.Split(channel, separator)
		mark, err := decimalMark(cells)
		for row := 0; row < len(cells) && err == nil; row++ {
			values[row*len(channels)+c], err = number([]byte(bare(cells[row])), mark)
		}
		if s.Problem = err; err != nil {
			return s
		}
	}
	s.Rows = api.Floats(values, len(channels))
	return s
}

// decimalMark is a point, unless a cell can only be read with a decimal comma.
func decimalMark(cells []string) (mark byte, doubt error) {
	for _, text := range cells {
		if !strings.Contains(text, ",") {
			continue
		}
		switch reading, _ := cell.Read([]byte(bare(text))); {
		case reading == cell.Comma:
			return ',', nil
		case reading == cell.Either && doubt == nil:
			doubt = fmt.Errorf("the comma in %.40q may mark decimals or thousands: write decimal points, and no thousands marks", text)
		}
	}
	return '.', doubt
}

func number(text []byte, mark byte) (float64, error) {
	if v, unit, ok := cell.Number(text, mark); ok && unit == "" {
		return v, nil
	}
	if cell.IsMissing(text) {
		return math.NaN(), nil
	}
	return 0, fmt.Errorf("%.40q is not a number", text)
}

func parseTSV(line string) (*Sequence, error) {
	label, values, found := strings.Cut(line, "\t")
	if !found {
		return &Sequence{Problem: errors.New("it has no tab between a label and values")}, nil
	}
	return newSeries(label, []string{values}, "\t"), nil
}

// LabelFirst says whether path is a .tsv file whose first line is a label and mostly numbers, not a header.
func LabelFirst(path string) (found bool) {
	if !hasEnding(path, ".tsv") {
		return false
	}
	var first lineParser = func(line string) (*Sequence, error) {
		numbers, others := 0, 0
		var kinds cell.Classifier
		_, values, _ := strings.Cut(line, "\t")
		for text := range strings.SplitSeq(values, "\t") {
			if class := kinds.Class([]byte(bare(text))); class == cell.Numeric {
				numbers++
			} else if class != cell.Missing {
				others++
			}
		}
		found = numbers > 2+10*others
		return nil, io.EOF
	}
	_ = textSet(path, "", func() lineParser { return first }).Each(nil) // whoever reads the file next reports what is wrong with it
	return found
}
