package main

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/lightloop/lightloop/agent/api"
)

// plugIn makes a pseudo-terminal appear as the device "port", and gives the far end of its wire.
func plugIn(t *testing.T) *os.File {
	t.Helper()
	fd := got(unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0))(t)
	must(t, unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	must(t, os.Symlink(fmt.Sprint("/dev/pts/", got(unix.IoctlGetUint32(fd, unix.TIOCGPTN))(t)), "port"))
	wire := os.NewFile(uintptr(fd), "wire")
	t.Cleanup(func() { _ = wire.Close() })
	must(t, wire.SetDeadline(time.Now().Add(patience)))
	return wire
}

func TestASerialDeviceIsAnsweredOnItsOwnWireAfterItIsPluggedInAgain(t *testing.T) {
	t.Chdir(t.TempDir())
	wire, x := plugIn(t), chaos(0.4, 40)
	a := boot(t, "[[pipeline]]\nname = 'p'\nmodel = 'm'\nfrom_device = 'port'\nto_device = 'port'\nbaud = 115200\n")
	a.train(t, 30, 1)
	exchange := func(x []float64) []float64 {
		a.until(t, func(s api.PipelineStatus) bool {
			return !strings.Contains(s.Problem, "from_device") && !strings.Contains(s.Problem, "model")
		})
		got(wire.WriteString("\r\n" + asLines("%v\r\n", x)))(t) // the agent distrusts a first line
		predictions, _ := readAnswers(t, wire, len(x))
		return predictions
	}
	before := exchange(x[:20])
	must(t, os.Remove("port"))
	must(t, wire.Close())
	a.until(t, func(s api.PipelineStatus) bool { return strings.Contains(s.Problem, "from_device") && s.Breaks > 0 })
	wire = plugIn(t)
	a.expectPredict(t, x, append(before, exchange(x[20:])...))
	a.end(t, syscall.SIGTERM)
}
