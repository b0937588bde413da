package model

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"hash/crc32"

	"github.com/lightloop/lightloop/agent/api"
)

// Format is a kind of file that the agent keeps. Each is eight bytes of magic, a version, one
// MessagePack value, and the CRC-32 of all that. The two numbers are 32-bit little-endian.
type Format struct {
	Magic   string
	Version uint32
	Noun    string // for messages
}

var modelFormat = Format{Magic: "LLOOPMDL", Version: 1, Noun: "model"}

var bounds = api.Bounds{Bytes: api.MaxModelBytes, Values: 1 << 20}

const headBytes, checksumBytes = 12, 4

// Seal makes a file of v, and refuses one that Open could not read.
func (f Format) Seal(v any) ([]byte, error) {
	file, err := api.Marshal(binary.LittleEndian.AppendUint32([]byte(f.Magic), f.Version), v)
	if err != nil {
		return nil, err
	}
	if len(file)+checksumBytes > api.MaxModelBytes || !withinBounds(file[headBytes:]) {
		return nil, api.Errorf(api.Limit, "the %s is past the limit of %d bytes or %d numbers: use fewer nodes, inputs or classes", f.Noun, bounds.Bytes, bounds.Values)
	}
	return binary.LittleEndian.AppendUint32(file, crc32.ChecksumIEEE(file)), nil
}

// Open checks a file and decodes it into v.
func (f Format) Open(file []byte, v any) error {
	if len(file) < headBytes+checksumBytes || !bytes.HasPrefix(file, []byte(f.Magic)) {
		return api.Errorf(api.Damaged, "it is not a Lightloop %s file", f.Noun)
	}
	end := len(file) - checksumBytes
	if crc32.ChecksumIEEE(file[:end]) != binary.LittleEndian.Uint32(file[end:]) {
		return api.Errorf(api.Damaged, "its checksum is wrong, so it was cut short or changed")
	}
	if version := binary.LittleEndian.Uint32(file[len(f.Magic):]); version != f.Version {
		return api.Errorf(api.Incompatible, "its format is version %d and this agent reads version %d: upgrade the agent", version, f.Version)
	}
	body := file[headBytes:end]
	if !withinBounds(body) {
		return api.Errorf(api.Damaged, "its contents are malformed")
	}
	if err := api.Unmarshal(body, v, false); err != nil {
		return api.Errorf(api.Damaged, "its contents are malformed: %w", err)
	}
	return nil
}

func withinBounds(body []byte) bool {
	frame, err := api.ReadFrame(bufio.NewReader(bytes.NewReader(body)), make([]byte, 0, len(body)), bounds)
	return err == nil && len(frame) == len(body)
}

// Encode makes the model's file.
func (m *Model) Encode() ([]byte, error) {
	if err := m.Check(); err != nil {
		return nil, err
	}
	return modelFormat.Seal(m)
}

// Decode reads a model's file, which may come from anywhere.
func Decode(file []byte) (*Model, error) {
	m := new(Model)
	if err := modelFormat.Open(file, m); err != nil {
		return nil, err
	}
	if err := m.Check(); err != nil {
		return nil, api.Errorf(api.Damaged, "%w", err)
	}
	return m, nil
}
