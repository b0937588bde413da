package api

// Counters count from the fabric's power-on, but for Transfers and Faults, which are the agent's.
type Counters struct {
	Samples   uint64 `json:"samples"`
	DACClips  uint64 `json:"dac_clips"`
	TrimClips uint64 `json:"trim_clips"`
	FIRClips  uint64 `json:"fir_clips"`
	Drains    uint64 `json:"drains"`
	Transfers uint64 `json:"transfers"`
	Faults    uint64 `json:"faults"`
}

// Status is the state of an agent.
type Status struct {
	Welcome
	Lock        Lock      `json:"lock"`
	Counters    Counters  `json:"counters"`
	Models      int       `json:"models"`
	Connections int       `json:"connections"`
	Jobs        []JobInfo `json:"jobs"`

	Pipelines []PipelineStatus `json:"pipelines,omitempty"`
}
