package client

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/lightloop/lightloop/agent/api"
)

// Pairings is a folder that holds one pairing code for each address, readable by its owner alone.
type Pairings string

func (p Pairings) path(address string) string {
	return filepath.Join(string(p), url.QueryEscape(strings.ToLower(withPort(address))))
}

// Pair tries a pairing on the agent at address, and keeps it if it works.
func (p Pairings) Pair(ctx context.Context, address string, pairing api.Pairing) (api.Welcome, error) {
	c, err := DialTLS(ctx, address, pairing)
	if err != nil {
		return api.Welcome{}, err
	}
	return c.Welcome, errors.Join(c.Close(), p.save(address, pairing))
}

func (p Pairings) save(address string, pairing api.Pairing) error {
	if err := os.MkdirAll(string(p), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(string(p), ".writing")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(file, pairing.Code())
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return os.Rename(file.Name(), p.path(address))
}

// Dial connects to unix:PATH, or to a paired HOST or HOST:PORT.
func (p Pairings) Dial(ctx context.Context, address string) (*Client, error) {
	if strings.HasPrefix(address, "unix:") {
		return Dial(ctx, address)
	}
	code, err := os.ReadFile(p.path(address))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, api.Errorf(api.Denied, "this host is not paired with %s: run `lightloopd pair` on the board, then `lightloop pair %[1]s` here (a socket's address is unix:PATH)", address)
	}
	if err != nil {
		return nil, err
	}
	pairing, err := api.ParsePairing(string(code))
	if err != nil {
		return nil, fmt.Errorf("%s is damaged: run `lightloop pair %s` again", p.path(address), address)
	}
	return DialTLS(ctx, address, pairing)
}
