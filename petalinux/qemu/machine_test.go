//go:build qemu && linux

// Package qemu tests the appliance on an emulated Zynq. `make qemu` builds what it runs.
package qemu

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// built is where `make qemu` puts the kernel, the device trees and the programs.
const built = "../../build/qemu/"

// rig is what outlives a reset: the SD card and the address.
type rig struct {
	*testing.T
	folder, address string
}

func newRig(t *testing.T) rig {
	r := rig{T: t, folder: t.TempDir()}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	r.must(err)
	r.address = free.Addr().String()
	r.must(free.Close())
	r.must(exec.Command("/sbin/mkfs.ext4", "-q", r.path("card"), "64M").Run())
	return r
}

func (r rig) path(name string) string { return filepath.Join(r.folder, name) }

func (r rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// process is a child that is talked to line by line.
type process struct {
	*exec.Cmd
	in  io.Writer
	out *bufio.Scanner
}

func (r rig) start(program string, arguments ...string) process {
	command := exec.Command(program, arguments...)
	command.Stderr = os.Stderr
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	in, err := command.StdinPipe()
	r.must(err)
	out, err := command.StdoutPipe()
	r.must(err)
	r.must(command.Start())
	p := process{command, in, bufio.NewScanner(out)}
	r.Cleanup(p.kill)
	return p
}

func (p process) kill() {
	_ = p.Process.Kill() // it may be dead already
	_ = p.Wait()
}

// machine is one boot of the board.
type machine struct {
	rig
	qemu, player process
	serial       string // the socket at the far end of /dev/ttyPS1
}

// boot powers the board on, with its fabric EMPTY or LOADED, and more of the agent's environment.
func (r rig) boot(fabric string, environment ...string) *machine {
	folder := r.TempDir()
	ram, qtest := filepath.Join(folder, "ram"), filepath.Join(folder, "qtest")
	m := &machine{rig: r, serial: filepath.Join(folder, "serial")}
	// Linux gets a Zedboard's 512 MiB. The rest of the file lies under the fabric's addresses.
	m.qemu = r.start("qemu-system-arm", "-M", "xilinx-zynq-a9,memory-backend=ram", "-accel", "tcg", "-m", "2G",
		"-object", "memory-backend-file,id=ram,size=2G,share=on,mem-path="+ram,
		"-display", "none", "-monitor", "none", "-no-reboot", "-serial", "unix:"+m.serial+",server=on,wait=off", "-serial", "stdio",
		"-kernel", built+"kernel/zImage", "-dtb", built+fabric+".dtb", "-initrd", built+"initrd.cpio",
		"-append", "console=ttyPS0 quiet panic=-1 mem=512M ip=10.0.2.15:::255.255.255.0::eth0:off "+strings.Join(environment, " "),
		"-drive", "if=sd,format=raw,file="+r.path("card"),
		"-nic", "user,restrict=on,hostfwd=tcp:"+r.address+"-:7420",
		"-nic", "user,restrict=on", // for the second controller, which the Zedboard does not use
		"-qtest", "unix:"+qtest+",server=on,wait=off", "-qtest-log", "none")
	r.Cleanup(func() {
		if r.Failed() && m.qemu.ProcessState == nil {
			r.Logf("the agent's log:\n%s", m.logged())
		}
	})
	m.answer()
	m.player = r.start(built+"player", ram, qtest)
	if notice := m.console("notice"); notice != "READY=1\n" {
		r.Fatalf("the agent's first notice is %q", notice)
	}
	return m
}

// cut takes the power away. What the guest had not written to the card is lost.
func (m *machine) cut() {
	m.qemu.kill()
	m.player.kill()
}

func (m *machine) logged() string { return m.console("read /run/log") }

// answer reads the console up to init's line with the exit status.
func (m *machine) answer() (output string, status int) {
	m.Helper()
	defer time.AfterFunc(2*time.Minute, func() { _ = m.qemu.Process.Kill() }).Stop() // a kernel that panics only goes quiet
	for m.qemu.out.Scan() {
		line := strings.TrimSpace(m.qemu.out.Text())
		if _, err := fmt.Sscanf(line, "exit %d", &status); err == nil {
			return output, status
		}
		output += line + "\n"
	}
	m.qemu.kill()
	m.Fatalf("the guest stopped:\n%s", output)
	return "", 0
}

// try runs a command on the board.
func (m *machine) try(command string) (output string, status int) {
	m.Helper()
	_, err := fmt.Fprintln(m.qemu.in, command)
	m.must(err)
	output, status = m.answer()
	_, output, _ = strings.Cut(output, command+"\n") // the terminal's echo
	return output, status
}

// console runs a command on the board that must succeed.
func (m *machine) console(command string) string {
	m.Helper()
	output, status := m.try(command)
	if status != 0 {
		m.Fatalf("%s: exit %d\n%s", command, status, output)
	}
	return output
}

// inject gives the player the fault of the next transfer, and returns its count of register accesses.
func (m *machine) inject(fault string) int {
	_, err := fmt.Fprintln(m.player.in, fault)
	m.must(err)
	m.player.out.Scan()
	accesses, err := strconv.Atoi(m.player.out.Text())
	m.must(err)
	return accesses
}
