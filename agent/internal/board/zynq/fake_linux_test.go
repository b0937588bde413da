package zynq

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"testing"

	"github.com/lightloop/lightloop/agent/internal/regs"
)

const (
	node      = deviceTree + "/axi/lightloop@43c00000"
	clocks    = deviceTree + "/axi/slcr@f8000000/clkc@100"
	reserve   = deviceTree + "/reserved-memory/lightloop@f000000"
	uioFolder = "sys/class/uio/uio3"
)

// files maps paths to contents. As a change to a fake, an empty one removes the path.
type files map[string]string

func packed(values ...uint32) string {
	data, _ := binary.Append(nil, binary.BigEndian, values)
	return string(data)
}

// fake sets up the files of a healthy Zedboard, then applies the changes. A plain file stands for
// the UIO device, so map N starts at its page N.
func fake(t *testing.T, changes files) system {
	t.Helper()
	s := system(t.TempDir())
	healthy := files{
		deviceTree + "/compatible":      "avnet,zynq-zed\x00xlnx,zynq-7000\x00",
		node + "/linux,uio-name":        "lightloop\x00",
		node + "/reg":                   packed(regs.CoreBase, regs.Window, regs.DMABase, regs.Window, 0x0f000000, 1<<20),
		node + "/interrupts":            packed(0, 29, 4),
		clocks + "/compatible":          "xlnx,ps7-clkc\x00",
		clocks + "/fclk-enable":         packed(1),
		reserve + "/reg":                packed(0x0f000000, 1<<20),
		reserve + "/no-map":             "\x00",
		"sys/class/uio/uio0/name":       "gpio\n",
		uioFolder + "/name":             "lightloop\n",
		uioFolder + "/maps/map0/addr":   "0x43c00000\n",
		uioFolder + "/maps/map0/size":   "0x00010000\n",
		uioFolder + "/maps/map0/offset": "0x0\n",
		uioFolder + "/maps/map1/addr":   "0x40400000\n",
		uioFolder + "/maps/map1/size":   "0x00010000\n",
		uioFolder + "/maps/map1/offset": "0x0\n",
		uioFolder + "/maps/map2/addr":   "0x0f000000\n",
		uioFolder + "/maps/map2/size":   "0x00100000\n",
		uioFolder + "/maps/map2/offset": "0x0\n",
		fpgaManager + "/state":          "operating\n",
		fpgaManager + "/flags":          "1\n",
		fpgaManager + "/firmware":       "\n",
		firmwarePath:                    "/opt/firmware\n",
		"sys/devices/soc0/family":       "Xilinx Zynq\n",
		"sys/devices/soc0/soc_id":       "0x7\n",
		"proc/cmdline":                  "console=ttyPS0\n",
		"run/lock":                      "\n",
		"dev/uio3":                      string(make([]byte, 3*os.Getpagesize())),
	}
	for _, set := range []files{healthy, changes} {
		for path, content := range set {
			path = s.path(path)
			if content == "" {
				must(t, os.RemoveAll(path))
				continue
			}
			must(t, os.MkdirAll(filepath.Dir(path), 0o700))
			must(t, os.WriteFile(path, []byte(content), 0o600))
		}
	}
	return s
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
