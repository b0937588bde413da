package api

import "slices"

// The limits of classification.
const (
	MaxClasses        = 200
	MaxSequences      = 200_000 // in one training
	MaxSequenceValues = 1 << 20 // rows × columns of a sequence that is not sound
	MaxSeconds        = 60      // of a recording
	MinRate           = 1000    // samples a second
	MaxRate           = 384_000
	MaxSplits         = 1000
)

// Item is what a Chunk of a classification job says about the sequence that its rows belong to.
// Sound has one column, with full scale at ±1.
type Item struct {
	Label string `json:"label,omitempty"`
	Rate  int    `json:"rate,omitempty"`  // samples a second; 0 unless the rows are sound
	Group int    `json:"group,omitempty"` // see Split
	More  bool   `json:"more,omitempty"`  // the next chunk continues this sequence
}

// Verdicts is what Answers holds after the last chunk of a sequence.
type Verdicts struct {
	Verdict *Verdict `json:"verdict,omitempty"`
}

// Verdict is the answer to a sequence. A training job fills only Narrow and Problem.
type Verdict struct {
	Label      string  `json:"label,omitempty"`
	Confidence float64 `json:"confidence,omitempty"` // the estimated chance that Label is right
	Plain      string  `json:"plain,omitempty"`      // the label without the reservoir
	Flag       Flag    `json:"flag,omitempty"`
	Narrow     bool    `json:"narrow,omitempty"`  // the sound has a lower rate than the model's ear, so lacks its top channels
	Problem    string  `json:"problem,omitempty"` // why the sequence was passed over
}

// TrainClasses opens a job that fits a classifier.
type TrainClasses struct {
	Plan
	Name   string  `json:"name,omitempty"` // without one, nothing is stored
	Force  bool    `json:"force,omitempty"`
	Refit  bool    `json:"refit,omitempty"` // keep the front end and the design of the stored model Name
	Tune   string  `json:"tune,omitempty"`
	Budget float64 `json:"budget,omitempty"` // the most seconds of tuning

	Rate  int  `json:"rate,omitempty"`  // the usual one among the recordings; by default the first's
	Paper bool `json:"paper,omitempty"` // sound takes the paper's pipeline, in place of Design

	Splits []Split `json:"splits,omitempty"` // score these, and make no model
}

// Split is one experiment: tune and fit on some groups of sequences, and score on others.
type Split struct {
	Train []int  `json:"train"`
	Test  []int  `json:"test"`
	Seed  uint64 `json:"seed"` // of the mask
}

// SplitScore is the outcome of a Split, as error rates.
type SplitScore struct {
	Error       float64 `json:"error"`
	NoFeedback  float64 `json:"no_feedback"`
	NoReservoir float64 `json:"no_reservoir"`
	Tuning      int     `json:"tuning"` // sequences that the search saw
}

// Classified is what a Result says about a classifier.
type Classified struct {
	Tally  *Tally       `json:"tally,omitempty"`
	Splits []SplitScore `json:"splits,omitempty"`
}

// Tally counts a classifier's answers.
type Tally struct {
	Classes    []string `json:"classes"`   // the model's, then any others that the data has
	Confusion  [][]int  `json:"confusion"` // by true class, then by the model's class that was answered
	Sequences  int      `json:"sequences"`
	Right      int      `json:"right"`
	PlainRight int      `json:"plain_right"` // without the reservoir
}

// NewTally starts on a model's classes, of which there is at least one.
func NewTally(classes []string) *Tally {
	t := &Tally{Classes: slices.Clone(classes)}
	for range classes {
		t.Confusion = append(t.Confusion, make([]int, len(classes)))
	}
	return t
}

// Add counts the verdict on a sequence with the true label.
func (t *Tally) Add(label string, v Verdict) {
	known := len(t.Confusion[0])
	row := slices.Index(t.Classes, label)
	if row < 0 {
		row, t.Classes, t.Confusion = len(t.Classes), append(t.Classes, label), append(t.Confusion, make([]int, known))
	}
	if column := slices.Index(t.Classes[:known], v.Label); column >= 0 {
		t.Confusion[row][column]++
	}
	t.Sequences++
	if v.Label == label {
		t.Right++
	}
	if v.Plain == label {
		t.PlainRight++
	}
}

// Accuracy is the fraction answered rightly, with the reservoir and without.
func (t *Tally) Accuracy() (reservoir, plain float64) {
	return float64(t.Right) / float64(t.Sequences), float64(t.PlainRight) / float64(t.Sequences)
}
