package pipeline

import (
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
)

func TestSettingsThatCannotWorkAreRefusedByName(t *testing.T) {
	for change, want := range map[string]string{
		``:                           "",
		`name = "../p"`:              "name:",
		`model = ""`:                 "model:",
		`from_device = "in"`:         "one of from_topic and from_device",
		`to_topic = ""`:              "one of to_topic and to_device",
		`format = "xml"`:             "format is",
		`baud = 9600`:                "needs a device",
		`max_sensors = 501`:          "max_sensors is",
		`save_every = "10"`:          "save_every is",
		`coverage = 90.0`:            "coverage is",
		`broker = "host:1883"`:       "tls://HOST:PORT",
		`broker = "tcp://u:pw@h:1"`:  "credentials go in",
		`ca_file = "ca"`:             "need a tls://",
		`password_file = "f"`:        "could read the password",
		`from_topic = "in/a+"`:       "whole level",
		`from_topic = "in/a"`:        "needs a wildcard",
		`from_topic = "#"`:           "would receive the answers",
		`to_topic = "in/{sensor}x"`:  "would receive the answers",
		`to_topic = "out/+"`:         "cannot have wildcards",
		`from_topic = "$share/g/+"`:  "scatter",
		`to_topic = "in/{sensor}/y"`: "",

		"password_file = 'f'\npassword_in_clear = true": "",
		"format = 'number'\nto_topic = 'out'":           "whose it is",
	} {
		config := Config{Name: "p", Model: "m", Broker: "tcp://broker.example:1883", Username: "u", FromTopic: "in/+", ToTopic: "out/{sensor}"}
		if err := toml.Unmarshal([]byte(change), &config); err != nil {
			t.Fatal(err)
		}
		if _, err := New([]Config{config}); (err == nil) != (want == "") || err != nil && (!strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "pw@")) {
			t.Errorf("%s: got %v, want %q", change, err, want)
		}
	}
}

func TestPipelinesCannotShareANameOrASource(t *testing.T) {
	first := Config{Name: "p", Model: "m", FromDevice: "in", ToDevice: "out"}
	for want, second := range map[string]Config{
		"that name":        {Name: "P", Model: "m", FromDevice: "other", ToDevice: "out"},
		"that from_device": {Name: "q", Model: "m", FromDevice: "in", ToDevice: "other"},
	} {
		if _, err := New([]Config{first, second}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// The cases are those of section 4.7.1 of MQTT 3.1.1.
func TestASensorIsWhatTheWildcardsMatch(t *testing.T) {
	const none = "no match"
	for _, c := range [][3]string{
		{"sport/tennis/player1/#", "sport/tennis/player1/score/wimbledon", "score/wimbledon"},
		{"sport/#", "sport", ""},
		{"sport/tennis/+", "sport/tennis/player1", "player1"},
		{"sport/tennis/+", "sport/tennis/player1/ranking", none},
		{"sport/+", "sport", none},
		{"sport/+", "sport/", ""},
		{"+/+", "/finance", "/finance"},
		{"+", "/finance", none},
	} {
		if sensor, matches := sensorOf(c[0], c[1]); matches == (c[2] == none) || matches && sensor != c[2] {
			t.Errorf("%s on %s gives %q, %t", c[0], c[1], sensor, matches)
		}
	}
}
