package client

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/lightloop/lightloop/agent/api"
)

// dialLimit covers connecting, the handshake and hello.
const dialLimit = 15 * time.Second

// DialTLS connects to the agent at HOST or HOST:PORT. The token is sent only once the agent has
// proved that it holds the key of the pairing.
func DialTLS(ctx context.Context, address string, pairing api.Pairing) (*Client, error) {
	ctx, cancel := context.WithTimeout(ctx, dialLimit)
	defer cancel()
	dialer := tls.Dialer{Config: &tls.Config{
		MinVersion:         tls.VersionTLS13,
		InsecureSkipVerify: true, // no authority, name or date is of use: the pin replaces them
		VerifyConnection: func(state tls.ConnectionState) error {
			if api.Fingerprint(state.PeerCertificates[0].Raw) != pairing.Fingerprint {
				return api.Errorf(api.Denied, "%s has another key than the one paired with, so it is another machine or its state was erased: if you expect that, pair again", address)
			}
			return nil
		},
	}}
	conn, err := dialer.DialContext(ctx, "tcp", withPort(address))
	if _, wrongKey := errors.AsType[*api.Error](err); wrongKey {
		return nil, err
	}
	if err != nil {
		return nil, fmt.Errorf("connecting to %s: %w: check that the board is up, and that lightloopd.toml has it listen there", address, err)
	}
	return New(ctx, conn, pairing.Token)
}

func withPort(address string) string {
	if _, _, err := net.SplitHostPort(address); err == nil {
		return address
	}
	return net.JoinHostPort(strings.Trim(address, "[]"), api.Port)
}
