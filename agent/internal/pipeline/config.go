package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/store"
)

const (
	maxPipelines = 32

	defaultSensors, maxSensors = 100, 500
	defaultQueue, maxQueue     = 4096, 1 << 16
)

// The formats of a message.
const (
	formatJSON    = "json"
	formatMsgpack = "msgpack"
	formatNumber  = "number" // reads as JSON does, and writes only the prediction
)

// Config is one [[pipeline]] of the daemon's configuration. docs/pipelines.md describes each key.
type Config struct {
	Name  string `toml:"name"`
	Model string `toml:"model"`

	FromTopic  string `toml:"from_topic"`
	FromDevice string `toml:"from_device"`
	ToTopic    string `toml:"to_topic"`
	ToDevice   string `toml:"to_device"`
	Baud       int    `toml:"baud"`
	Format     string `toml:"format"`
	Sequence   string `toml:"sequence"`

	Broker          string `toml:"broker"`
	ClientID        string `toml:"client_id"`
	Username        string `toml:"username"`
	PasswordFile    string `toml:"password_file"`
	PasswordInClear bool   `toml:"password_in_clear"`
	CAFile          string `toml:"ca_file"`
	CertFile        string `toml:"cert_file"`
	KeyFile         string `toml:"key_file"`

	Learn     bool    `toml:"learn"`
	Memory    int     `toml:"memory"`
	Late      int     `toml:"late"`
	Coverage  float64 `toml:"coverage"`
	SaveEvery string  `toml:"save_every"`

	MaxSensors int `toml:"max_sensors"`
	Queue      int `toml:"queue"`
}

// settle fills in the defaults, refuses what cannot work, and gives the request for the model.
func (c *Config) settle() (api.Stream, error) {
	c.Format, c.MaxSensors, c.Queue = cmp.Or(c.Format, formatJSON), cmp.Or(c.MaxSensors, defaultSensors), cmp.Or(c.Queue, defaultQueue)
	request := api.Stream{Model: c.Model, Learn: c.Learn, Memory: c.Memory, Late: c.Late, Coverage: c.Coverage}
	if c.SaveEvery != "" {
		period, err := time.ParseDuration(c.SaveEvery)
		if err != nil || period <= 0 {
			return request, fmt.Errorf("save_every is %q; give a time such as \"10m\"", c.SaveEvery)
		}
		request.SaveEvery = period.Seconds()
	}
	if err := cmp.Or(keyed("name", store.CheckName(c.Name)), keyed("model", store.CheckName(c.Model)), c.checkEnds(), c.checkBroker(), c.checkTopics()); err != nil {
		return request, err
	}
	if wildcards(c.FromTopic) == "" {
		c.MaxSensors = 1
	}
	return request.Settled()
}

func keyed(key string, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", key, err)
	}
	return nil
}

func (c *Config) checkEnds() error {
	switch {
	case (c.FromTopic == "") == (c.FromDevice == ""):
		return errors.New("give one of from_topic and from_device")
	case (c.ToTopic == "") == (c.ToDevice == ""):
		return errors.New("give one of to_topic and to_device")
	case !slices.Contains([]string{formatJSON, formatMsgpack, formatNumber}, c.Format):
		return fmt.Errorf("format is %q; use json, msgpack or number", c.Format)
	case c.Baud < 0 || c.Baud > 0 && c.FromDevice+c.ToDevice == "":
		return errors.New("baud must be positive, and needs a device")
	case c.FromDevice != "" && c.FromDevice == c.ToDevice && c.Baud == 0:
		return errors.New("from_device and to_device can be the same only for a serial device: give its baud")
	case c.MaxSensors < 1 || c.MaxSensors > maxSensors:
		return fmt.Errorf("max_sensors is %d; use 1 to %d", c.MaxSensors, maxSensors)
	case c.Queue < 1 || c.Queue > maxQueue:
		return fmt.Errorf("queue is %d; use 1 to %d", c.Queue, maxQueue)
	}
	return nil
}

// checkBroker never repeats the address, in case it holds a password.
func (c *Config) checkBroker() error {
	if c.FromTopic+c.ToTopic == "" {
		if c.Broker != "" {
			return errors.New("there is a broker, and neither from_topic nor to_topic")
		}
		return nil
	}
	address, err := url.Parse(c.Broker)
	if err != nil || address.Scheme != "tcp" && address.Scheme != "tls" || address.Hostname() == "" || address.Port() == "" ||
		c.Broker != address.Scheme+"://"+address.Host {
		return errors.New("broker must be tls://HOST:PORT or tcp://HOST:PORT and no more; credentials go in username and password_file")
	}
	ip, _ := netip.ParseAddr(address.Hostname())
	switch plain, local := address.Scheme == "tcp", ip.IsLoopback() || address.Hostname() == "localhost"; {
	case plain && c.CAFile+c.CertFile != "":
		return errors.New("ca_file and cert_file need a tls:// broker")
	case plain && c.PasswordFile != "" && !local && !c.PasswordInClear:
		return errors.New("over tcp:// anyone on the network could read the password: use tls://, or set password_in_clear = true")
	case c.PasswordFile != "" && c.Username == "":
		return errors.New("password_file needs a username")
	case (c.CertFile == "") != (c.KeyFile == ""):
		return errors.New("cert_file and key_file go together")
	}
	return nil
}

func (c *Config) checkTopics() error {
	marks := wildcards(c.FromTopic)
	answers := strings.ReplaceAll(c.ToTopic, sensorMark, marks)
	switch {
	case !isFilter(c.FromTopic):
		return errors.New("in from_topic, + must be a whole level and # the whole last one")
	case strings.HasPrefix(c.FromTopic, "$share/"):
		return errors.New("a shared subscription would scatter each sensor's rows: give each appliance its own from_topic")
	case strings.ContainsAny(c.ToTopic, "+#\x00"):
		return errors.New("to_topic cannot have wildcards: " + sensorMark + " stands for what those of from_topic matched")
	case strings.Contains(c.ToTopic, sensorMark) && marks == "":
		return errors.New(sensorMark + " needs a wildcard in from_topic")
	case c.Format == formatNumber && marks != "" && !strings.Contains(c.ToTopic, sensorMark):
		return errors.New("a bare number does not say whose it is: put " + sensorMark + " in to_topic")
	case c.FromTopic != "" && c.ToTopic != "" && overlap(c.FromTopic, answers):
		return errors.New("from_topic would receive the answers on to_topic: put them under different levels")
	}
	return nil
}
