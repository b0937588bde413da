package main

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net"
	"os"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/lightloop/lightloop/agent"
	"github.com/lightloop/lightloop/agent/internal/bias"
)

const installedConfig = "/etc/lightloop/lightloopd.toml"

// defaults is both the commented file that is installed and the source of every default.
//
//go:embed lightloopd.toml
var defaults []byte

type config struct {
	Listen     []string    `toml:"listen"`
	SocketMode fs.FileMode `toml:"socket_mode"`
	State      string      `toml:"state"`
	SpoolMiB   int64       `toml:"spool_mib"`
	Twin       string      `toml:"twin"`
	Seed       uint64      `toml:"seed"`
	Metrics    string      `toml:"metrics"`
	Log        struct {
		Level slog.Level `toml:"level"`
		JSON  bool       `toml:"json"`
	} `toml:"log"`
	Optics struct {
		Attached bool `toml:"attached"`
		SPIMode  int  `toml:"spi_mode"`
		bias.Options
	} `toml:"optics"`
	Pipelines []agent.Pipeline `toml:"pipeline"`
}

// readConfig lays a file over the defaults. With no file the agent opens no port for metrics, so
// that any number can run side by side.
func readConfig(path string) (c config, err error) {
	if err := c.decode(defaults); err != nil || path == "" {
		c.Metrics = ""
		return c, err
	}
	file, err := os.ReadFile(path)
	if err != nil {
		return c, err
	}
	if err := c.decode(file); err != nil {
		return c, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

func (c *config) decode(file []byte) error {
	err := toml.NewDecoder(bytes.NewReader(file)).DisallowUnknownFields().Decode(c)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("line %d: there is no setting %q: `lightloopd config` prints those there are", line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := malformed.Position()
		return fmt.Errorf("line %d: %w", line, err)
	}
	return err
}

func (c *config) check() error {
	for _, address := range c.Listen {
		path, local := strings.CutPrefix(address, "unix:")
		// A name with @ would be an abstract socket, which has no file mode to guard it.
		if _, _, err := net.SplitHostPort(address); local && (path == "" || path[0] == '@' || path[0] == 0) || !local && err != nil {
			return fmt.Errorf("listen has %q: use unix:PATH or HOST:PORT", address)
		}
	}
	_, _, errMetrics := net.SplitHostPort(c.Metrics)
	switch {
	case len(c.Listen) == 0:
		return errors.New("listen is empty: give at least unix:PATH")
	case c.SocketMode&^fs.ModePerm != 0 || c.SocketMode&0o600 != 0o600:
		return fmt.Errorf("socket_mode is %O: write it in octal, as 0o600 or 0o660", uint32(c.SocketMode))
	case c.State == "":
		return errors.New("state is empty: name a folder")
	case c.SpoolMiB < 1 || c.SpoolMiB > 1<<30:
		return fmt.Errorf("spool_mib is %d: use 1 to %d", c.SpoolMiB, 1<<30)
	case c.Metrics != "" && errMetrics != nil:
		return fmt.Errorf("metrics is %q: use :PORT or HOST:PORT", c.Metrics)
	case c.Optics.SPIMode < 0 || c.Optics.SPIMode > 3:
		return fmt.Errorf("optics.spi_mode is %d: use 0 to 3", c.Optics.SPIMode)
	}
	return agent.CheckPipelines(c.Pipelines)
}

func (c *config) logger(w io.Writer) *slog.Logger {
	options := &slog.HandlerOptions{Level: c.Log.Level}
	if c.Log.JSON {
		return slog.New(slog.NewJSONHandler(w, options))
	}
	return slog.New(slog.NewTextHandler(w, options))
}

func (c *config) options(log *slog.Logger) agent.Options {
	options := agent.Options{Twin: c.Twin, Seed: c.Seed, State: c.State, SpoolMiB: c.SpoolMiB, Lock: c.Optics.Options, Pipelines: c.Pipelines, Log: log}
	if c.Twin == "" {
		options.Zynq = &agent.Zynq{Optics: c.Optics.Attached, SPIMode: c.Optics.SPIMode}
	}
	return options
}
