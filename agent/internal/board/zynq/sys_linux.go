package zynq

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// control calls f with the descriptor. File.Fd would make the file blocking, and end its deadlines.
func control(file *os.File, f func(fd int) error) error {
	raw, err := file.SyscallConn()
	if err != nil {
		return err
	}
	var inner error
	err = raw.Control(func(fd uintptr) { inner = f(int(fd)) })
	return errors.Join(err, inner)
}

func lock(file *os.File) error {
	return control(file, func(fd int) error { return unix.Flock(fd, unix.LOCK_EX|unix.LOCK_NB) })
}

// pending takes an interrupt count if there is one, without waiting.
func pending(file *os.File) bool {
	return nil == control(file, func(fd int) error {
		_, err := unix.Read(fd, make([]byte, 4))
		return err
	})
}

type mapping []byte

func mmap(file *os.File, offset, size int) (data mapping, err error) {
	err = control(file, func(fd int) error {
		data, err = unix.Mmap(fd, int64(offset), size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED)
		return err
	})
	return data, err
}

func (m mapping) Close() error { return unix.Munmap(m) }
