package api

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// The defaults and limits of streams and forecasts.
const (
	DefaultCoverage  = 0.9
	DefaultMemory    = 5000 // rows
	DefaultSaveEvery = 600  // seconds

	MinMemory = 100
	MaxMemory = 1_000_000_000
	MaxLate   = 100_000
	MaxSteps  = 10_000 // steps × targets in a forecast

	MaxLiveBytes = 80 << 20 // of memory, for all streams and pipelines together
)

// Stream opens a job that answers as predict does, and may learn from each row afterwards.
type Stream struct {
	Model    string  `json:"model"`
	Coverage float64 `json:"coverage,omitempty"` // the share of values that intervals should hold

	// Late says that the targets in a row belong so many rows earlier. If Numbered, it is only the
	// most: a chunk then has a last column with the number of the row they belong to, from 1.
	Late     int  `json:"late,omitempty"`
	Numbered bool `json:"numbered,omitempty"`

	Learn     bool    `json:"learn,omitempty"`
	Memory    int     `json:"memory,omitempty"`     // rows after which a row weighs 1/e
	SaveEvery float64 `json:"save_every,omitempty"` // seconds
	New       *Blank  `json:"new,omitempty"`        // start from no model; without a name, nothing is stored
}

// Blank is a model that has seen no rows.
type Blank struct {
	Shape
	Plan
}

// Settled fills in the defaults, and refuses what is out of range.
func (s Stream) Settled() (Stream, error) {
	s.Coverage, s.Memory = cmp.Or(s.Coverage, DefaultCoverage), cmp.Or(s.Memory, DefaultMemory)
	s.SaveEvery = cmp.Or(s.SaveEvery, DefaultSaveEvery)
	switch {
	case s.Memory < MinMemory || s.Memory > MaxMemory:
		return s, Errorf(Invalid, "the memory is %d rows; use %d to %d", s.Memory, MinMemory, MaxMemory)
	case !(s.SaveEvery >= 0.1 && s.SaveEvery <= 1e7):
		return s, Errorf(Invalid, "the time between saves is %g seconds; use 0.1 to 10000000", s.SaveEvery)
	case s.Late < 0 || s.Late > MaxLate:
		return s, Errorf(Invalid, "targets are to come %d rows late; use 0 to %d", s.Late, MaxLate)
	case s.New != nil && !s.Learn:
		return s, Errorf(Invalid, "a stream that starts from no model must learn")
	}
	return s, CheckCoverage(s.Coverage)
}

// CheckCoverage refuses a share that intervals cannot usefully hold.
func CheckCoverage(coverage float64) error {
	if !(coverage >= 0.5 && coverage <= 0.999) {
		return Errorf(Invalid, "the coverage is %g; use 0.5 to 0.999", coverage)
	}
	return nil
}

// Intervals go with the predictions in Answers, and have their shape.
type Intervals struct {
	// Widths are half-widths: an interval runs from prediction − width to prediction + width.
	Widths *Array `json:"widths,omitempty"`
	// Anomalies are for the targets in this row, not for those it predicts: the distance from their
	// own prediction over its width. Above 1 is outside the interval, and NaN is unknown.
	Anomalies *Array `json:"anomalies,omitempty"`
}

// AnswerBytes is what the answers to one row count against MaxChunk. The three arrays together may
// take half as much again, which a frame still holds.
func AnswerBytes(targets int) int { return 16 * targets }

// Running is how a stream has done so far. Every row in it was predicted before it was learned.
type Running struct {
	Learned   int64     `json:"learned"`
	Passed    int64     `json:"passed"` // had targets, and were unfit to learn from
	Scores    []Score   `json:"scores,omitempty"`
	Covered   []float64 `json:"covered,omitempty"`    // for each score, the share of values inside their interval
	ErrorRate *float64  `json:"error_rate,omitempty"` // of classes
	Unsaved   string    `json:"unsaved,omitempty"`    // why the last save on the timer failed
}

// Forecast opens a job that is fed a series, and whose result is its continuation.
type Forecast struct {
	Model    string  `json:"model"`
	Steps    int     `json:"steps"`
	Coverage float64 `json:"coverage,omitempty"`
}

// The methods of forecasting.
const (
	Recursive = "recursive" // the loop is fed its own output
	Direct    = "direct"    // each step has a readout of its own
)

// Future is a forecast: a row for each step, and a column for each target.
type Future struct {
	Method  string             `json:"method"`
	Values  Array              `json:"values"`
	Widths  Array              `json:"widths"`
	Flag    Flag               `json:"flag"`    // of the last row of the data
	Origins int                `json:"origins"` // earlier rows from which the methods were tried
	Guessed bool               `json:"guessed"` // they were too few, so some widths rest on the model's score
	NMSE    map[string]float64 `json:"nmse"`    // of each method tried, over all steps
}

// ClassTargets names the targets that stand for the classes of a column: each is 1 on its class's
// rows, and 0 on the others.
func ClassTargets(column string, classes []string) (targets []string) {
	for _, class := range classes {
		targets = append(targets, column+classMark+class)
	}
	return targets
}

const classMark = " == "

// RowClasses undoes ClassTargets. It gives no classes for any other targets.
func RowClasses(targets []string) (column string, classes []string) {
	if len(targets) < 2 {
		return "", nil
	}
	column, _, _ = strings.Cut(targets[0], classMark)
	for _, target := range targets {
		class, ok := strings.CutPrefix(target, column+classMark)
		if !ok {
			return "", nil
		}
		classes = append(classes, class)
	}
	return column, classes
}

// AppendClass appends those targets for the class at an index among so many, which is NaN if unknown.
func AppendClass(row []float64, index float64, classes int) []float64 {
	for class := range classes {
		switch {
		case math.IsNaN(index):
			row = append(row, index)
		case index == float64(class):
			row = append(row, 1)
		default:
			row = append(row, 0)
		}
	}
	return row
}

// PerTarget names a column of answers, once for each target.
func PerTarget(column string, targets []string) (names []string) {
	if len(targets) == 1 {
		return []string{column}
	}
	for _, target := range targets {
		names = append(names, column+"_"+target)
	}
	return names
}

// Likeliest gives the class with the highest of the first values, or nothing if they are unknown.
func Likeliest(classes []string, values []float64) string {
	values = values[:len(classes)]
	if best := slices.Index(values, slices.Max(values)); best >= 0 {
		return classes[best]
	}
	return ""
}

// PipelineStatus is the state of a headless pipeline. Its counts of rows go on from its checkpoint.
type PipelineStatus struct {
	Name    string `json:"name"`
	Model   string `json:"model"`
	Problem string `json:"problem,omitempty"` // why rows cannot flow now
	Refusal string `json:"refusal,omitempty"` // why the last row that got no answer got none
	Sensors int    `json:"sensors"`
	Queued  int    `json:"queued"`

	Answered int64 `json:"answered"`
	Dropped  int64 `json:"dropped"`  // no room in the queue or among the sensors, or no way to answer
	Rejected int64 `json:"rejected"` // could not be read
	Repeated int64 `json:"repeated"` // seen before
	Lost     int64 `json:"lost"`     // gaps in a sensor's sequence numbers
	Breaks   int64 `json:"breaks"`   // of a connection
}
