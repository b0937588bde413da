package agent

import (
	"log/slog"
	"net"
	"strings"
	"testing"

	"github.com/lightloop/lightloop/agent/api"
	"github.com/lightloop/lightloop/agent/internal/board"
	"github.com/lightloop/lightloop/agent/internal/board/twin"
	"github.com/lightloop/lightloop/agent/internal/job"
	"github.com/lightloop/lightloop/agent/internal/regs"
	"github.com/lightloop/lightloop/agent/internal/server"
	"github.com/lightloop/lightloop/agent/internal/store"
	"github.com/lightloop/lightloop/host/client"
)

// oddCore is of another version, or spoils one bit of each packet.
type oddCore struct {
	twin.Core
	version, flip uint32
}

func (c oddCore) Read(offset uint32) uint32 {
	if offset == regs.Version {
		return c.version
	}
	return c.Core.Read(offset)
}

func (c oddCore) Stream(in, out []uint32, last bool) error {
	err := c.Core.Stream(in, out, last)
	out[len(out)-1] ^= c.flip
	return err
}

func TestChecksFindABadFabric(t *testing.T) {
	narrow := twin.Digital()
	narrow.SetLengthBits(14)
	for want, b := range map[string]board.Board{
		"versions: the fabric is version 99": twin.New("odd", oddCore{twin.NewCore(nil), 99, 0}, nil),
		"DMA: reply":                         twin.New("odd", oddCore{twin.NewCore(nil), regs.Revision, 1}, nil),
		"26 bits wide":                       narrow,
	} {
		var checkup api.Checkup
		if driver := checkFabric(b, &checkup); driver != nil {
			server.CheckDMA(t.Context(), &checkup, driver)
		}
		if err := checkup.Err(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestFailedBoardSaysWhyAndKeepsItsModelsInReach(t *testing.T) {
	models, err := store.Open(t.TempDir(), 1)
	if err != nil {
		t.Fatal(err)
	}
	opening := api.Checkup{Checks: []api.Check{{Name: "FPGA", Detail: "load it"}}}
	s := server.New(job.NewService(nil, models), opening, slog.New(slog.DiscardHandler))
	near, far := net.Pipe()
	go s.ServeConn(t.Context(), far)
	c, err := client.New(t.Context(), near, "")
	if err != nil {
		t.Fatal(err)
	}
	for method, want := range map[string]api.Code{"status": api.Hardware, "train": api.Hardware, "models.export": api.Invalid} {
		if err := c.Call(t.Context(), method, api.None{}, nil); api.CodeOf(err) != want {
			t.Errorf("%s gave %v, want %s", method, err, want)
		}
	}
	var checkup api.Checkup
	if err := c.Call(t.Context(), "doctor", api.None{}, &checkup); err != nil || checkup.Err().Error() != "FPGA: load it" {
		t.Errorf("doctor gave %v, %v", checkup, err)
	}
	if _, err := c.Models(t.Context()); err != nil || s.Ping(t.Context()) == nil {
		t.Errorf("listing the models gave %v, or the watchdog would be fed", err)
	}
}
