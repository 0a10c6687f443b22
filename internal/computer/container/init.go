package container

import (
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/dogged/dogged/internal/computer/guest"
)

// Each of these, as its only argument, makes the program a container's first process.
const (
	anchorArg = "--dogged-container-anchor" // of the agent's
	joinArg   = "--dogged-container-join"   // of a session's that shares its loopback
	apartArg  = "--dogged-container-apart"  // of a session's that does not
)

func init() {
	if len(os.Args) != 2 {
		return
	}
	switch os.Args[1] {
	case anchorArg:
		os.Exit(anchor())
	case joinArg, apartArg:
		os.Exit(supervise(os.Args[1] == joinArg))
	}
}

// supervise runs the guest and reaps orphans. All of a session's processes end when it
// returns: when the guest exits, when the agent's container stops, or soon after Dogged
// has gone, should a command have stopped the guest.
func supervise(joins bool) int {
	guest.Shield()
	status := make(chan int)
	if joins {
		conn, err := joinAnchor()
		if err != nil {
			fmt.Fprintln(os.Stderr, "joining the agent's container:", err)
			return 1
		}
		go func() {
			_, _ = io.Copy(io.Discard, conn) // nothing comes but the end
			fmt.Fprintln(os.Stderr, "the agent's container has stopped")
			status <- 1
		}()
	}
	fmt.Println() // tells Dogged that the session is in place
	pid, err := syscall.ForkExec(guestPath, []string{guestPath, guest.Arg}, &syscall.ProcAttr{Env: os.Environ(), Files: []uintptr{0, 1, 2}})
	if err != nil {
		fmt.Fprintln(os.Stderr, "starting the guest:", err)
		return 1
	}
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
