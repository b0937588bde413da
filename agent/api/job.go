package api

import "strings"

// JobID names a job in finish, wait and cancel, and is what opening one returns.
type JobID struct {
	Job int64 `json:"job"`
}

// Chunk is the argument of feed: the next rows of a job. NaN is a missing value.
type Chunk struct {
	Job    int64 `json:"job"`
	Rows   Array `json:"rows"`
	Start  bool  `json:"start,omitempty"`  // these rows begin another run or sequence
	Report bool  `json:"report,omitempty"` // a stream is to answer with its running score too
	Item
}

// Answers acknowledges a chunk. Jobs that answer row by row fill it.
type Answers struct {
	Values  *Array   `json:"values,omitempty"` // predictions, one column a target, or states
	Flags   []byte   `json:"flags,omitempty"`  // a Flag for each row
	Running *Running `json:"running,omitempty"`
	Intervals
	Verdicts
}

// Flag holds the reasons to distrust a row's answer.
type Flag = byte

// The bits of a Flag.
const (
	Warming  Flag = 1 << iota // the loop has not yet forgotten its start, or a loss of lock
	Missing                   // an input was missing, and its last value was used
	Clipped                   // a recent input was outside the range seen in training
	LockLost                  // the modulator's bias was not under control
)

// FlagText spells a flag for people.
func FlagText(flag Flag) string {
	var words []string
	for bit, word := range []string{"warming", "missing", "clipped", "lock-lost"} {
		if flag>>bit&1 != 0 {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

// Cancel is the argument of cancel.
type Cancel struct {
	Job  int64 `json:"job"`
	Keep bool  `json:"keep,omitempty"` // only end the tuning, and go on with the best so far
}

// Progress is how far a finishing job is.
type Progress struct {
	Stage    string  `json:"stage"`
	Fraction float64 `json:"fraction"`       // of the stage
	Best     float64 `json:"best,omitempty"` // the best validation error so far
}

// Outcome answers finish and wait. Both return within a second; Result is nil until the job is done.
type Outcome struct {
	Progress Progress `json:"progress"`
	Result   *Result  `json:"result,omitempty"`
}

// Result is what a job found. Each kind of job fills its own fields.
type Result struct {
	Board string   `json:"board"`
	Notes []string `json:"notes,omitempty"`

	Model      *ModelInfo   `json:"model,omitempty"`
	Scores     []Score      `json:"scores,omitempty"`
	Trace      *Trace       `json:"trace,omitempty"`
	Design     string       `json:"design,omitempty"` // in TOML, for a training that stores nothing
	TuningRows int          `json:"tuning_rows,omitempty"`
	Running    *Running     `json:"running,omitempty"`
	Future     *Future      `json:"future,omitempty"`
	Sweep      *SweepResult `json:"sweep,omitempty"`
	Classified
}

// JobInfo describes an open job.
type JobInfo struct {
	Job      int64    `json:"job"`
	Kind     string   `json:"kind"`
	Progress Progress `json:"progress"`
}
