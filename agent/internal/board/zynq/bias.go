package zynq

import (
	"fmt"
	"path/filepath"

	"periph.io/x/conn/v3/physic"
	"periph.io/x/conn/v3/spi"
	"periph.io/x/host/v3/sysfs"
)

// biasClock is far below the MAX5316's 50 MHz, to suit flying leads. A frame takes 24 µs.
const biasClock = physic.MegaHertz

// findBias goes by the node's name: on many boards the flash has taken bus number 0.
func (s system) findBias() (bus, chip int, err error) {
	found := s.folders("sys/class/spidev/spidev*", "device/of_node/name", name+"-bias")
	if len(found) == 0 {
		return 0, 0, fmt.Errorf("no spidev belongs to a node named %s-bias: %s, and %s", name, includeNodes, addFragment)
	}
	_, err = fmt.Sscanf(filepath.Base(found[0]), "spidev%d.%d", &bus, &chip)
	return bus, chip, err
}

func (b *Board) openBias(mode spi.Mode) (string, error) {
	bus, chip, err := b.system.findBias()
	if err != nil {
		return "", err
	}
	port, err := sysfs.NewSPI(bus, chip)
	if err != nil {
		return "", fmt.Errorf("%w: install the layer's 60-lightloop.rules", err)
	}
	b.held = append(b.held, port)
	b.bias, err = port.Connect(biasClock, mode, 8) // the Zynq's controller has only 8-bit words
	return fmt.Sprintf("the bias DAC is on %s, in mode %d", port, mode), err
}
