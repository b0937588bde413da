package server

import (
	"bufio"
	"context"
	"errors"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/lightloop/lightloop/agent/api"
)

const (
	helloLimit = 10 * time.Second
	// idleLimit does not apply while a job is being fed: a sensor may send one row an hour.
	idleLimit  = 10 * time.Minute
	writeLimit = time.Minute
)

// helloBounds are all that a stranger gets.
var helloBounds = api.Bounds{Bytes: 4096, Values: 64}

// buffers are lent for one call, so that an idle connection holds none.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

type connection struct {
	*Server
	conn     net.Conn
	hangUp   context.CancelFunc
	admitted bool
	reader   *bufio.Reader
}

// call is a request or a notification.
type call struct {
	id       uint32
	answered bool
	method   string
	argument []byte
}

// ServeConn answers one host until it leaves or ctx ends, and closes conn. Only one over TLS is
// asked for the token.
func (s *Server) ServeConn(ctx context.Context, conn net.Conn) {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	c := &connection{Server: s, conn: conn, hangUp: hangUp, reader: bufio.NewReader(conn)}
	defer s.jobs.abandon(c)

	err := c.greet(ctx)
	if c.admitted {
		defer s.connections.Add(-1)
	}
	for err == nil {
		err = c.answer(ctx)
	}
	if _, refused := errors.AsType[*api.Error](err); refused {
		s.log.Warn("closing a connection", "peer", conn.RemoteAddr().String(), "error", err)
	}
}

// greet takes the TLS handshake and hello, under one deadline.
func (c *connection) greet(ctx context.Context) error {
	if c.remote() {
		c.strangers.enter(c)
		defer c.strangers.leave(c)
	}
	_ = c.conn.SetDeadline(time.Now().Add(helloLimit)) // fails only once closed, as the read then does
	first, err := c.receive(new([]byte), helloBounds)
	if err != nil {
		return err
	}
	err = c.admit(ctx, first)
	return errors.Join(err, c.reply(first, c.welcome(), err))
}

func (c *connection) admit(ctx context.Context, first call) error {
	var hello api.Hello
	if first.method != "hello" || api.Unmarshal(first.argument, &hello, false) != nil {
		return api.Errorf(api.Invalid, "the first call must be hello, with the protocol's version")
	}
	if hello.Protocol != api.Protocol {
		return api.Errorf(api.Incompatible, "the host speaks protocol %d and the agent, version %s, speaks %d: install the same release on both", hello.Protocol, api.Release(), api.Protocol)
	}
	if c.remote() {
		valid, err := c.access.check(hello.Token)
		if err != nil {
			return err
		}
		forget := context.AfterFunc(valid, c.hangUp)
		context.AfterFunc(ctx, func() { forget() })
	}
	if c.connections.Add(1) > api.MaxConnections {
		c.connections.Add(-1)
		return api.Errorf(api.Limit, "the agent has its limit of %d connections: try again later", api.MaxConnections)
	}
	c.admitted = true
	return nil
}

func (c *connection) answer(ctx context.Context) error {
	var deadline time.Time
	if !c.jobs.feeding(c) {
		deadline = time.Now().Add(idleLimit)
	}
	_ = c.conn.SetReadDeadline(deadline)
	if _, err := c.reader.Peek(1); err != nil {
		return err
	}
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	next, err := c.receive(buffer, api.WireBounds)
	if err != nil {
		return err
	}
	handler, known := methods[next.method]
	if !known {
		return c.reply(next, nil, api.Errorf(api.NotFound, "there is no method %.40q", next.method))
	}
	if err := c.Fault(); err != nil && !slices.Contains(boardless, next.method) {
		return c.reply(next, nil, err)
	}
	result, err := handler(ctx, c, next.argument)
	return c.reply(next, result, err)
}

// receive reads a call. After a frame that is refused, the stream cannot be followed any further:
// the host is told why, under id 0, and the error ends the connection.
func (c *connection) receive(buffer *[]byte, bounds api.Bounds) (next call, err error) {
	if *buffer, err = api.ReadFrame(c.reader, *buffer, bounds); err == nil {
		next, err = parse(*buffer)
	}
	if _, refused := errors.AsType[*api.Error](err); refused {
		_ = c.reply(call{answered: true}, nil, err)
	}
	return next, err
}

func parse(frame []byte) (c call, err error) {
	var kind int
	var arguments api.Arguments
	fields := []any{&kind, &c.id, &c.method, &arguments}
	c.answered = true
	const threeLong = 0x93
	if frame[0] == threeLong {
		fields, c.answered = []any{&kind, &c.method, &arguments}, false
	}
	if api.UnmarshalTuple(frame, fields...) != nil || arguments.Count > 1 ||
		c.answered && kind != api.Request || !c.answered && kind != api.Notification {
		return c, api.Errorf(api.Invalid, "a call must be [0, id, method, [argument]] or [2, method, [argument]]")
	}
	c.argument = frame[len(frame)-arguments.Bytes:]
	return c, nil
}

func (c *connection) reply(to call, result any, failure error) error {
	if !to.answered {
		return nil
	}
	response := []any{api.Response, to.id, nil, result}
	if failure != nil {
		response[2], response[3] = api.Error{Code: api.CodeOf(failure), Message: failure.Error()}, nil
	}
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	var err error
	if *buffer, err = api.Marshal((*buffer)[:0], response); err != nil {
		return err
	}
	_ = c.conn.SetWriteDeadline(time.Now().Add(writeLimit))
	_, err = c.conn.Write(*buffer)
	return err
}
