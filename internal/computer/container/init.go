package container

import (
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/dogged/dogged/internal/computer/guest"
)

// initArg, as its only argument, makes the program a container's first process.
const initArg = "--dogged-container-init"

func init() {
	if len(os.Args) == 2 && os.Args[1] == initArg {
		os.Exit(supervise())
	}
}

// supervise runs the guest and reaps orphans. The container ends when it returns: when
// the guest exits, or soon after Dogged has gone, should a command have stopped the guest.
func supervise() int {
	guest.Shield()
	pid, err := syscall.ForkExec(guestPath, []string{guestPath, guest.Arg}, &syscall.ProcAttr{Env: os.Environ(), Files: []uintptr{0, 1, 2}})
	if err != nil {
		fmt.Fprintln(os.Stderr, "starting the guest:", err)
		return 1
	}
	status := make(chan int)
	go func() { status <- reapUntil(pid) }()
	go func() {
		for input := []unix.PollFd{{Fd: 0, Events: hangUp}}; input[0].Revents == 0; {
			_, _ = unix.Poll(input, -1) // fails only when interrupted
		}
		time.Sleep(2 * time.Second)
		status <- 0
	}()
	return <-status
}

func reapUntil(last int) int {
	for {
		var status syscall.WaitStatus
		switch pid, err := syscall.Wait4(-1, &status, 0, nil); {
		case pid == last && status.Exited():
			return status.ExitStatus()
		case pid == last || errors.Is(err, syscall.ECHILD):
			return 1
		}
	}
}
