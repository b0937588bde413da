//go:build !linux

package zynq

import (
	"errors"
	"os"
)

// Other systems have no device tree, so Open stops before it reaches these.

type mapping []byte

func lock(*os.File) error                      { return errors.ErrUnsupported }
func pending(*os.File) bool                    { return false }
func mmap(*os.File, int, int) (mapping, error) { return nil, errors.ErrUnsupported }
func (mapping) Close() error                   { return nil }
