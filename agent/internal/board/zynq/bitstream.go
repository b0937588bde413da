package zynq

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
)

const (
	// maxBitstream is above the 17 MB of the largest Zynq-7000.
	maxBitstream = 32 << 20

	// Words of the configuration stream (UG470, "Configuration Packets").
	syncWord     = 0xAA995566
	writeIDCode  = 0x30018001
	writeCommand = 0x30008001
	desync       = 0x0000000D

	// A Zynq-7000's IDCODE, but for its revision in bits 31:28 and its device in bits 16:12.
	zynqIDCode = 0x03720093

	firmwarePath = "sys/module/firmware_class/parameters/path"
)

// bitMagic opens a .bit file. Keyed fields follow, each with its length.
var bitMagic = []byte{0, 9, 0x0F, 0xF0, 0x0F, 0xF0, 0x0F, 0xF0, 0x0F, 0xF0, 0, 0, 1}

// Load configures the fabric from a .bit or .bin file, if it is whole and made for this chip.
// It needs root, and fails while an agent has the board.
func Load(path string) error { return system("/").load(path) }

func (s system) load(path string) (err error) {
	words, err := readBitstream(path)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if !s.isZynq() {
		return ErrNotZynq
	}
	if err := s.checkPart(words); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if !exists(s.path(fpgaManager, "firmware")) {
		return errors.New("this kernel cannot load a bitstream on request: use AMD's linux-xlnx, or put the bitstream in BOOT.BIN")
	}
	device, err := s.openUIO()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, device.Close()) }()
	if err := s.program(words); err != nil {
		return fmt.Errorf("loading %s (dmesg has the kernel's account): %w", path, err)
	}
	_, err = s.checkLoaded()
	return err
}

// program hands the stream to the FPGA manager, which takes only the name of a firmware file. The
// root is read-only, so for that moment the kernel looks for firmware in a folder in RAM.
func (s system) program(words []uint32) (err error) {
	folder, err := os.MkdirTemp(s.path("run"), "lightloop-firmware")
	if err != nil {
		return err
	}
	before := text(s.path(firmwarePath))
	defer func() {
		// Without the NUL, restoring an empty path would write nothing.
		err = errors.Join(err, os.WriteFile(s.path(firmwarePath), []byte(before+"\x00"), 0o600), os.RemoveAll(folder))
	}()
	const file = "lightloop-staged.bin"
	image, _ := binary.Append(nil, binary.LittleEndian, words) // fails only on a type of no fixed size
	for _, write := range []struct {
		path string
		data []byte
	}{
		{filepath.Join(folder, file), image},
		{s.path(firmwarePath), []byte(folder)},
		{s.path(fpgaManager, "flags"), []byte("0")}, // a full bitstream
		{s.path(fpgaManager, "firmware"), []byte(file)},
	} {
		if err := os.WriteFile(write.path, write.data, 0o600); err != nil {
			return err
		}
	}
	return nil
}

// readBitstream gives the configuration words. A .bin may hold them in either byte order.
func readBitstream(path string) ([]uint32, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(file, maxBitstream+1))
	if err := errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	if len(data) > maxBitstream {
		return nil, fmt.Errorf("it is over %d MiB, too large for a Zynq-7000's bitstream", maxBitstream>>20)
	}
	if fields, ok := bytes.CutPrefix(data, bitMagic); ok {
		data = payload(fields)
	}
	words := make([]uint32, len(data)/4)
	for _, order := range []binary.ByteOrder{binary.BigEndian, binary.LittleEndian} {
		for i := range words {
			words[i] = order.Uint32(data[4*i:])
		}
		if !slices.Contains(words[:min(len(words), 32)], syncWord) {
			continue
		}
		if len(data)%4 != 0 || !ends(words) {
			return nil, errors.New("the bitstream is cut short: copy it again")
		}
		return words, nil
	}
	return nil, errors.New("this is not a bitstream: give the .bit or .bin that make bitstream wrote")
}

// payload skips the text fields, whose lengths have 16 bits, up to field e, whose length has 32.
func payload(fields []byte) []byte {
	for len(fields) >= 5 {
		if fields[0] == 'e' {
			return fields[5:]
		}
		fields = fields[min(3+int(binary.BigEndian.Uint16(fields[1:])), len(fields)):]
	}
	return nil
}

// ends looks for the closing command, after which come only a few hundred no-ops.
func ends(words []uint32) bool {
	for i := max(len(words)-4096, 1); i < len(words); i++ {
		if words[i-1] == writeCommand && words[i] == desync {
			return true
		}
	}
	return false
}

// checkPart compares the IDCODE in the stream with the device field that Linux read from the chip.
func (s system) checkPart(words []uint32) error {
	chips := s.folders("sys/devices/soc*", "family", "Xilinx Zynq")
	if len(chips) == 0 {
		return errors.New("the kernel does not say which Zynq this is: build it with CONFIG_SOC_BUS")
	}
	device, err := number(chips[0], "soc_id")
	if err != nil {
		return err
	}
	at := slices.Index(words[:len(words)-1], writeIDCode)
	if at < 0 {
		return errors.New("it names no part, so it may be encrypted: load it from BOOT.BIN")
	}
	if made, chip := words[at+1]&0x0FFFFFFF, zynqIDCode|device<<12; made != chip {
		return fmt.Errorf("it was made for the part with IDCODE %#08x, and this chip is %#08x: rebuild it for this board", made, chip)
	}
	return nil
}
