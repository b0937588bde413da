package kernel

import "golang.org/x/sys/cpu"

const neon = 1

func widest() uint8 {
	if cpu.ARM.HasNEON {
		return neon
	}
	return plain
}
