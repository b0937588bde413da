//go:build unix

package main

import "syscall"

// keepFilesPrivate leaves no moment at which others could use a new socket.
func keepFilesPrivate() { syscall.Umask(0o077) }
