// Package client calls a Lightloop agent.
//
//	c, err := client.Dial(ctx, "unix:/run/lightloop/agent.sock")
//	job, err := c.Open(ctx, "predict", api.Use{Model: "laser"})
//	answers, err := job.Feed(ctx, api.Chunk{Rows: api.Floats(values, 1)})
//
// The agent's refusals are *api.Error, and leave the connection usable.
package client

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"net"
	"strings"
	"sync"

	"github.com/lightloop/lightloop/agent/api"
)

// Client is one connection. It is safe for concurrent use, and makes one call at a time.
type Client struct {
	api.Welcome

	mutex   sync.Mutex
	conn    net.Conn
	reader  *bufio.Reader
	lastID  uint32
	in, out []byte
}

// Dial connects to the agent at "unix:PATH".
func Dial(ctx context.Context, address string) (*Client, error) {
	path, ok := strings.CutPrefix(address, "unix:")
	if !ok {
		return nil, fmt.Errorf("the address %q is not unix:PATH", address)
	}
	conn, err := new(net.Dialer).DialContext(ctx, "unix", path)
	if err != nil {
		return nil, fmt.Errorf("%w: check that lightloopd is running and that you may use its socket", err)
	}
	return New(ctx, conn, "")
}

// New greets the agent at the other end of conn, which it takes over.
func New(ctx context.Context, conn net.Conn, token string) (*Client, error) {
	c := &Client{conn: conn, reader: bufio.NewReader(conn)}
	if err := c.Call(ctx, "hello", api.Hello{Protocol: api.Protocol, Token: token}, &c.Welcome); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return c, nil
}

// Close ends the connection, and with it every job that has not begun to finish.
func (c *Client) Close() error { return c.conn.Close() }

// Call makes any call of the protocol. result is a pointer, or nil. If ctx ends first, the
// connection is closed.
func (c *Client) Call(ctx context.Context, method string, argument, result any) (err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.lastID++
	if c.out, err = api.Marshal(c.out[:0], []any{api.Request, c.lastID, method, []any{argument}}); err != nil {
		return err
	}
	if len(c.out) > api.MaxFrame {
		return api.Errorf(api.Limit, "the %s call takes %d bytes, past the limit of %d", method, len(c.out), api.MaxFrame)
	}
	defer context.AfterFunc(ctx, func() { _ = c.conn.Close() })()
	if _, err = c.conn.Write(c.out); err == nil {
		c.in, err = api.ReadFrame(c.reader, c.in, api.WireBounds)
	}
	if err != nil {
		_ = c.conn.Close()
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return fmt.Errorf("the connection to the agent broke during %s: %w", method, err)
	}
	return c.decode(result)
}

func (c *Client) decode(result any) error {
	var kind int
	var id uint32
	var refusal *api.Error
	if result == nil {
		result = new(any)
	}
	switch err := api.UnmarshalTuple(c.in, &kind, &id, &refusal, result); {
	case refusal != nil:
		return refusal
	case err != nil:
		return fmt.Errorf("the agent's answer cannot be read: %w", err)
	case kind != api.Response || id != c.lastID:
		return errors.New("the agent answered another call")
	}
	return nil
}

// Status gives the agent's state.
func (c *Client) Status(ctx context.Context) (status api.Status, err error) {
	err = c.Call(ctx, "status", api.None{}, &status)
	return status, err
}

// Calibrate has the agent measure its bench, or give the calibration that it stored.
func (c *Client) Calibrate(ctx context.Context, request api.Calibrate) (result api.Calibrated, err error) {
	err = c.Call(ctx, "calibrate", request, &result)
	return result, err
}

// Models lists the names of the stored models.
func (c *Client) Models(ctx context.Context) (names []string, err error) {
	err = c.Call(ctx, "models.list", api.None{}, &names)
	return names, err
}

// Model describes a stored model.
func (c *Client) Model(ctx context.Context, name string) (info api.ModelInfo, err error) {
	err = c.Call(ctx, "models.show", api.ModelName{Name: name}, &info)
	return info, err
}

// Remove deletes a stored model.
func (c *Client) Remove(ctx context.Context, name string) error {
	return c.Call(ctx, "models.remove", api.ModelName{Name: name}, nil)
}

// Export fetches a model's whole file, or its design.
func (c *Client) Export(ctx context.Context, request api.Export) ([]byte, error) {
	var file []byte
	for {
		var page api.Page
		request.Offset = len(file)
		if err := c.Call(ctx, "models.export", request, &page); err != nil {
			return nil, err
		}
		file = append(file, page.Data...)
		if len(file) < page.Size && len(page.Data) > 0 {
			continue
		}
		if crc32.ChecksumIEEE(file) != page.Checksum {
			return nil, fmt.Errorf("model %q changed while it was being exported: try again", request.Name)
		}
		return file, nil
	}
}
