// Package api is the wire between a host and an agent: the messages of its MessagePack-RPC, their
// limits, and the check that a frame passes before it is decoded. Fields travel under their json
// names. docs/protocol.md describes the conversation.
//
// Work on rows is a job: open it (train, predict, ...), feed it chunks, finish it, wait for it.
package api

import "runtime/debug"

// Protocol changes when an older peer could misunderstand a message.
const Protocol = 1

// Version is set when a release is built.
var Version string

// Release is Version, or else what the Go tool recorded.
func Release() string {
	if info, ok := debug.ReadBuildInfo(); ok && Version == "" {
		return info.Main.Version
	}
	return Version
}

// The limits. Past each, the agent refuses with the code Limit or Invalid.
const (
	MaxFrame       = 2 << 20 // bytes in a message
	MaxFrameValues = 1 << 16 // values in a message; samples travel as bin, which is one
	MaxDepth       = 16      // nesting of arrays and maps
	MaxChunk       = 1 << 20 // bytes of samples in a chunk or its answers
	MaxChunkRows   = 1 << 14

	MaxNodes   = 1000
	MaxInputs  = 256
	MaxTargets = 16
	MaxLags    = 1024 // lagged rows × inputs
	MaxHorizon = 100_000
	MaxRows    = 2_000_000_000 // in one training or evaluation
	MaxRuns    = 100_000
	MaxName    = 256 // bytes in a column's name

	MaxModels      = 1000
	MaxModelBytes  = 16 << 20
	MaxConnections = 256
	MaxJobs        = 256 // open at once, streams included
)

// Hello is the first call of a connection.
type Hello struct {
	Protocol int    `json:"protocol"`
	Token    string `json:"token,omitempty"`
}

// Welcome answers Hello.
type Welcome struct {
	Protocol int    `json:"protocol"`
	Version  string `json:"version"`
	Board    string `json:"board"`
}

// None is the request or the result of a call that has none.
type None struct{}
