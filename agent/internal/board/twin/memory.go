package twin

import (
	"fmt"

	"github.com/lightloop/lightloop/agent/internal/board"
)

const memoryBus = 0x1f000000

// memory keeps the CPU's and the device's views apart, as a cache does.
type memory struct{ cpu, device []uint32 }

func newMemory() *memory {
	return &memory{make([]uint32, board.MemoryWords), make([]uint32, board.MemoryWords)}
}

func (m *memory) Words() []uint32 { return m.cpu }
func (m *memory) Bus() uint32     { return memoryBus }

func (m *memory) Send(first, count int) error    { return move(m.device, m.cpu, first, count) }
func (m *memory) Receive(first, count int) error { return move(m.cpu, m.device, first, count) }
func (m *memory) Expect(first, count int) error  { return checkRange(first, count) }

func move(to, from []uint32, first, count int) error {
	if err := checkRange(first, count); err != nil {
		return err
	}
	copy(to[first:], from[first:first+count])
	return nil
}

func checkRange(first, count int) error {
	if first < 0 || count < 0 || first%board.Alignment != 0 || count > board.MemoryWords-first {
		return fmt.Errorf("sync of %d words from word %d: unaligned or outside the buffer", count, first)
	}
	return nil
}

// at gives the device's view of a bus range, or nil if no memory answers there.
func (m *memory) at(address, bytes uint32) []uint32 {
	first, count := uint64(address-memoryBus)/4, uint64(bytes)/4
	if first+count > board.MemoryWords {
		return nil
	}
	return m.device[first : first+count]
}
