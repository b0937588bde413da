package dataset

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/lightloop/lightloop/host/internal/dataset/cell"
	"github.com/lightloop/lightloop/host/internal/dataset/clock"
	"github.com/lightloop/lightloop/host/internal/dataset/source"
)

// none is the value of --header or --time that says the file has no such thing.
const none = "none"

// Options settle what a file leaves open. An empty field is worked out from the file.
type Options struct {
	Missing []string // further spellings of a missing value, such as -200
	Live    bool     // the header comes first, and nothing waits for lines that have not arrived
	Name    string   // of a column that is expected; a live header cannot show whether its spaces separate

	// OnBadRow, if set, is told of the first few rows that cannot be read. Each
	// such row then counts as missing values, and the reading goes on.
	OnBadRow func(error)

	separator byte
	mark      byte
	order     clock.Order
	header    int64 // its line, or -1 for none
	time      string
	sheet     string
}

// WithMissing returns the options with further spellings of a missing value.
func (o Options) WithMissing(values []string) Options {
	o.Missing = slices.Concat(o.Missing, values)
	return o
}

// Flags binds the options to a command's flags.
func (o *Options) Flags(flags *pflag.FlagSet) {
	flags.StringArrayVar(&o.Missing, "missing", nil, "a `value` that stands for a missing one, such as -200, or \"blank\" for blank lines")
	flags.StringVar(&o.time, "time", "", "the `column` that gives each row's time, or \"none\" to keep the file's order")
	flags.StringVar(&o.sheet, "sheet", "", "the `name` of the workbook's sheet")
	flags.Func("separator", "the `kind` of separator: comma, semicolon, tab, bar, space or none", choose(&o.separator, source.Separators))
	flags.Func("decimal", "the decimal `mark`: point or comma", choose(&o.mark, map[string]byte{"point": '.', "comma": ','}))
	flags.Func("dates", "the `order` of day, month and year: dmy, mdy or ymd",
		choose(&o.order, map[string]clock.Order{"dmy": clock.DayFirst, "mdy": clock.MonthFirst, "ymd": clock.YearFirst}))
	flags.Func("header", "the `line` that names the columns, or \"none\"", func(value string) (err error) {
		if value == none {
			o.header = -1
		} else if o.header, err = strconv.ParseInt(value, 10, 64); err != nil || o.header < 1 {
			return fmt.Errorf("give a line number from 1, or %s", none)
		}
		return nil
	})
}

func choose[T comparable](target *T, choices map[string]T) func(string) error {
	return func(value string) error {
		var names []string
		for name, choice := range choices {
			if b, isByte := any(choice).(byte); strings.EqualFold(value, name) || isByte && value == string(b) {
				*target = choice
				return nil
			}
			names = append(names, name)
		}
		slices.Sort(names)
		return fmt.Errorf("choose from %s", strings.Join(names, ", "))
	}
}

// sentinels are the user's own spellings of a missing value.
type sentinels struct {
	numbers []float64 // matched by value, so that -200 also covers -200,0
	words   []string
	blank   bool // a blank line is a row of missing values
}

func (s *sentinels) add(values ...string) {
	for _, value := range values {
		text := []byte(strings.TrimSpace(value))
		point, isPoint := cell.Plain(text, '.')
		comma, isComma := cell.Plain(text, ',')
		switch {
		case value == "blank":
			s.blank = true
		case isPoint:
			s.numbers = append(s.numbers, point)
		case isComma:
			s.numbers = append(s.numbers, comma)
		case strings.Contains(value, ","):
			s.add(strings.Split(value, ",")...)
		default:
			s.words = append(s.words, string(text))
		}
	}
}

func (s *sentinels) hasWord(text []byte) bool {
	return slices.ContainsFunc(s.words, func(word string) bool { return strings.EqualFold(word, string(text)) })
}

// mask returns v, or NaN if v is a sentinel.
func (s *sentinels) mask(v float64) float64 {
	if slices.Contains(s.numbers, v) {
		return math.NaN()
	}
	return v
}
