package pipeline

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"time"

	"go.bug.st/serial"

	"github.com/lightloop/lightloop/agent/api"
)

// midLine is how soon after opening a serial device its first byte may belong to a line that had already begun.
const midLine = 100 * time.Millisecond

var errLong = fmt.Errorf("a row is longer than the limit of %d bytes", maxPayload)

// openDevice never waits. Closing the file ends its reads and writes.
func (p *pipeline) openDevice(path string, flag int) (*os.File, fs.FileInfo, error) {
	file, err := os.OpenFile(path, flag|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0o640)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err == nil && p.Baud > 0 && info.Mode()&fs.ModeCharDevice != 0 {
		// The settings, raw 8N1, stay for as long as the file is open.
		var port serial.Port
		if port, err = serial.Open(path, &serial.Mode{BaudRate: p.Baud}); err == nil {
			err = port.Close()
		}
	}
	if err != nil {
		return nil, nil, errors.Join(fmt.Errorf("setting up %s: %w", path, err), file.Close())
	}
	return file, info, nil
}

// readDevice queues lines until the device fails.
func (p *pipeline) readDevice(ctx context.Context) error {
	file, info, err := p.openDevice(p.FromDevice, os.O_RDWR) // as a writer too, so that a FIFO outlives its writers
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	defer context.AfterFunc(ctx, func() { _ = file.Close() })()
	fifo := info.Mode()&fs.ModeNamedPipe != 0
	if !fifo && info.Mode()&fs.ModeCharDevice == 0 {
		return fmt.Errorf("%s is neither a serial device nor a FIFO: make one with mkfifo", p.FromDevice)
	}
	p.report("from_device", nil)
	lines, opened := bufio.NewReaderSize(file, maxPayload), time.Now()
	var spoilt error // why the line being read is no good
	if _, err := lines.Peek(1); err == nil && !fifo && time.Since(opened) < midLine {
		spoilt = errors.New("the device's first line may have lost its start")
	}
	for {
		switch line, err := lines.ReadSlice('\n'); {
		case errors.Is(err, bufio.ErrBufferFull):
			spoilt = errLong
		case ctx.Err() != nil:
			return nil
		case err != nil:
			p.count(func(c *api.PipelineStatus) { c.Breaks++ })
			return err
		case spoilt != nil:
			p.reject(spoilt)
			spoilt = nil
		case len(bytes.TrimSpace(line)) > 0:
			for fifo && p.crowded() && ctx.Err() == nil { // a FIFO's writer can wait, where a wire cannot
				time.Sleep(time.Millisecond)
			}
			p.offer(message{payload: bytes.Clone(line)})
		}
	}
}

func (p *pipeline) crowded() bool {
	return len(p.queue) == cap(p.queue) || p.queuedBytes.Load() > maxQueueBytes-maxPayload
}

// deviceSink writes lines to a serial device, a FIFO or the end of a file.
type deviceSink struct {
	*pipeline
	header func() []byte
	file   *os.File
}

func (d *deviceSink) send(ctx context.Context, replies []reply, sent func(reply)) (err error) {
	defer func() { d.report("to_device", err) }()
	var lines []byte
	if d.file == nil {
		if lines, err = d.open(); err != nil {
			return err
		}
	}
	for _, r := range replies {
		lines = append(lines, r.answer...)
	}
	file := d.file
	defer context.AfterFunc(ctx, func() { _ = file.Close() })()
	written, err := file.Write(lines)
	for unsent := len(lines) - written; len(replies) > 0; replies = replies[1:] {
		if err != nil && answerBytes(replies[1:]) < unsent {
			break
		}
		sent(replies[0])
	}
	if err != nil {
		d.count(func(c *api.PipelineStatus) { c.Breaks++ })
		d.close()
	}
	return err
}

func answerBytes(replies []reply) (total int) {
	for _, r := range replies {
		total += len(r.answer)
	}
	return total
}

// open gives the header, unless the file already has lines.
func (d *deviceSink) open() ([]byte, error) {
	flag := os.O_WRONLY | os.O_APPEND
	if !strings.HasPrefix(d.ToDevice, "/dev/") { // an unplugged device must not become a file
		flag |= os.O_CREATE
	}
	file, info, err := d.openDevice(d.ToDevice, flag)
	if errors.Is(err, syscall.ENXIO) {
		err = fmt.Errorf("nothing is reading %s", d.ToDevice)
	}
	if d.file = file; err != nil || info.Mode().IsRegular() && info.Size() > 0 {
		return nil, err
	}
	return d.header(), nil
}

func (d *deviceSink) close() {
	if d.file != nil {
		_ = d.file.Close()
		d.file = nil
	}
}
