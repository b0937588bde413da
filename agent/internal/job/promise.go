package job

import (
	"sync/atomic"

	"github.com/lightloop/lightloop/agent/api"
)

// liveBytes is the memory promised to the jobs of this process that answer as they are fed, and to its pipelines.
var liveBytes atomic.Int64

// promise is a part of liveBytes.
type promise struct{ bytes int64 }

// raise grows the promise to at least so many bytes.
func (p *promise) raise(bytes int64) error {
	more := bytes - p.bytes
	if more <= 0 {
		return nil
	}
	if total := liveBytes.Add(more); total > api.MaxLiveBytes {
		liveBytes.Add(-more)
		return api.Errorf(api.Limit, "this needs %.1f MiB more and streams hold %.1f, past the limit of %d MiB for all: stop one, or use smaller chunks, fewer nodes or sensors, or a shorter horizon or delay",
			float64(more)/(1<<20), float64(total-more)/(1<<20), api.MaxLiveBytes>>20)
	}
	p.bytes = bytes
	return nil
}

// hold covers the buffers of so many values, in their several forms. A job keeps those of its largest chunk.
func (p *promise) hold(values int) error {
	const valueBytes = 26
	return p.raise(valueBytes * int64(values))
}

func (p *promise) release() {
	liveBytes.Add(-p.bytes)
	p.bytes = 0
}
