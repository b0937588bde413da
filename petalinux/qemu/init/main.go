//go:build qemu && linux

// Init is the first process of the emulated board, and stands in for systemd and udev. It mounts
// the SD card, makes the root read-only, and starts the agent as an unprivileged user who has only
// the fabric, the bias DAC and a serial port. The agent reads $CONFIG, and logs to /run/log.
// Init then runs each line from the console as root, and ends the answer with a line "exit STATUS".
// These commands are its own:
//
//	notice              prints the agent's next message to systemd
//	read FILE           prints the file
//	write FILE WORD...  writes a line for each word, and does not sync
//	stop                sends the agent SIGTERM, and gives its exit status
package main

import (
	"bufio"
	"cmp"
	"fmt"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

const (
	user         = 990
	notifySocket = "/run/notify"
)

func main() {
	mount()
	notices := listen()
	agent := startAgent()
	fmt.Println("exit 0")
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		status := 0
		switch words := strings.Fields(lines.Text()); words[0] {
		case "notice":
			fmt.Println(<-notices)
		case "read":
			text, _ := os.ReadFile(words[1]) // a missing file prints as an empty one
			fmt.Println(strings.TrimSpace(string(text)))
		case "write":
			check(os.WriteFile(words[1], []byte(strings.Join(words[2:], "\n")+"\n"), 0o644))
		case "stop":
			check(agent.Process.Signal(syscall.SIGTERM))
			status = wait(agent)
		default:
			command := exec.Command("/"+words[0], words[1:]...)
			command.Env = []string{"TMPDIR=/run"}
			command.Stdout, command.Stderr = os.Stdout, os.Stdout
			check(command.Start())
			status = wait(command)
		}
		fmt.Println("exit", status)
	}
}

func wait(command *exec.Cmd) int {
	_ = command.Wait() // the status tells
	return command.ProcessState.ExitCode()
}

func mount() {
	for _, m := range [][3]string{{"", "/dev", "devtmpfs"}, {"", "/proc", "proc"}, {"", "/sys", "sysfs"}, {"", "/run", "tmpfs"}} {
		check(os.MkdirAll(m[1], 0o755))
		check(syscall.Mount(m[0], m[1], m[2], 0, ""))
	}
	for _, err := os.Stat("/dev/mmcblk0"); err != nil; _, err = os.Stat("/dev/mmcblk0") {
		time.Sleep(10 * time.Millisecond)
	}
	check(os.Mkdir("/data", 0o755))
	// Only the agent's own syncs reach the card: the journal's timer is set beyond any test.
	check(syscall.Mount("/dev/mmcblk0", "/data", "ext4", syscall.MS_NOATIME, "commit=3600"))
	check(syscall.Mount("", "/", "", syscall.MS_REMOUNT|syscall.MS_RDONLY, ""))
	devices, err := filepath.Glob("/dev/spidev*")
	check(err)
	for _, folder := range []string{"/data/lightloop", "/run/lightloop"} {
		check(os.MkdirAll(folder, 0o700))
		check(os.Chown(folder, user, user))
	}
	for _, device := range append(devices, "/dev/uio0", "/dev/ttyPS1") {
		check(os.Chown(device, user, user))
	}
}

func listen() <-chan string {
	socket, err := net.ListenPacket("unixgram", notifySocket)
	check(err)
	check(os.Chown(notifySocket, user, user))
	notices := make(chan string, 10_000)
	go func() {
		for message := make([]byte, 1024); ; {
			n, _, err := socket.ReadFrom(message)
			check(err)
			notices <- string(message[:n])
		}
	}()
	return notices
}

func startAgent() *exec.Cmd {
	journal, err := os.Create("/run/log")
	check(err)
	agent := exec.Command("/lightloopd", "--config", cmp.Or(os.Getenv("CONFIG"), "/etc/lightloop/lightloopd.toml"))
	agent.Stderr = journal
	agent.Env = append(os.Environ(), "NOTIFY_SOCKET="+notifySocket)
	agent.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: user, Gid: user}}
	check(agent.Start())
	return agent
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
