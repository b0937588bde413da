package api

// ModelName is the argument of models.show, models.restore and models.remove.
type ModelName struct {
	Name string `json:"name"`
}

// ModelInfo describes a stored model.
type ModelInfo struct {
	Name string `json:"name"`
	Shape
	Classes []string `json:"classes,omitempty"` // of a classifier, which has no Shape
	Board   string   `json:"board"`             // what it was fitted on
	Rows    int64    `json:"rows"`
	Learned int64    `json:"learned,omitempty"` // of those rows, online
	Nodes   int      `json:"nodes"`
	Summary string   `json:"summary"`          // the design, in a line
	Scores  []Score  `json:"scores,omitempty"` // held out in training, or running when it last learned
}

// Export asks for part of a model's file, or of its design in TOML.
type Export struct {
	Name   string `json:"name"`
	Design bool   `json:"design,omitempty"`
	Offset int    `json:"offset,omitempty"`
}

// Page answers Export.
type Page struct {
	Data     []byte `json:"data"` // at most MaxChunk
	Size     int    `json:"size"`
	Checksum uint32 `json:"checksum"` // CRC-32 of the whole, so that a change between pages shows
}

// Import opens a job that is fed a model's file, as uint8 rows of one column.
type Import struct {
	Name  string `json:"name"`
	Force bool   `json:"force,omitempty"`
}
