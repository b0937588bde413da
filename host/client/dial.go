package client

import (
	"context"
	"fmt"
	"net"
	"strings"
)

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
