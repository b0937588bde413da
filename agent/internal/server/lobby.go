package server

import (
	"slices"
	"sync"

	"github.com/lightloop/lightloop/agent/api"
)

// lobby bounds the connections from the network that have not yet shown the token. They take no
// host's place, and when it is full the oldest goes, so that silent ones cannot keep a host out.
type lobby struct {
	mutex   sync.Mutex
	waiting []*connection
}

func (l *lobby) enter(c *connection) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if len(l.waiting) == api.MaxConnections {
		l.waiting[0].hangUp()
		l.waiting = slices.Delete(l.waiting, 0, 1)
	}
	l.waiting = append(l.waiting, c)
}

func (l *lobby) leave(c *connection) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.waiting = slices.DeleteFunc(l.waiting, func(other *connection) bool { return other == c })
}
