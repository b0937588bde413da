package sequences

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lightloop/lightloop/agent/api"
)

// tsParser reads the format of aeon and sktime: comments, @ lines up to @data, and then a line for
// each sequence, with commas between values and colons between the channels and the label.
type tsParser struct {
	inData   bool
	labelled bool
	labels   []string // those declared, in lower case
	channels int      // 0 until declared or seen
}

func (p *tsParser) parse(line string) (*Sequence, error) {
	switch line = strings.TrimSpace(line); {
	case line[0] == '#' || line[0] == '%':
		return nil, nil
	case !p.inData:
		return nil, p.header(strings.Fields(strings.ToLower(line)))
	}
	channels, label := strings.Split(line, ":"), ""
	if p.labelled {
		channels, label = channels[:len(channels)-1], bare(channels[len(channels)-1])
	}
	if len(channels) == 0 || len(p.labels) > 0 && !slices.Contains(p.labels, strings.ToLower(label)) {
		return &Sequence{Problem: fmt.Errorf("it ends in %.20q, not in a label that @classLabel lists: it may be cut off", label)}, nil
	}
	if p.channels == 0 {
		p.channels = len(channels)
	}
	if len(channels) != p.channels {
		return &Sequence{Problem: fmt.Errorf("it has %d channels where the file has %d", len(channels), p.channels)}, nil
	}
	if p.channels > api.MaxInputs {
		return nil, fmt.Errorf("%d channels are past the limit of %d that fits the board's memory: keep fewer", p.channels, api.MaxInputs)
	}
	return newSeries(label, channels, ","), nil
}

func (p *tsParser) header(words []string) error {
	on := len(words) > 1 && words[1] == "true"
	switch key := words[0]; {
	case key[0] != '@':
		return errors.New("a .ts file needs its @ lines and @data before its sequences")
	case key == "@data":
		p.inData = true
	case key == "@classlabel" && on:
		p.labelled, p.labels = true, words[2:]
	case key == "@timestamps" && on:
		return errors.New("series with time stamps are not read: sample them evenly, and write the values alone")
	case key == "@targetlabel" && on:
		return errors.New("this is a regression set, and only class labels are read")
	case key == "@dimensions" && len(words) > 1:
		var err error
		if p.channels, err = strconv.Atoi(words[1]); err != nil || p.channels < 1 {
			return fmt.Errorf("@dimensions is %.20q, not a count", words[1])
		}
	}
	return nil
}
