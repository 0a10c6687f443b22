// Package guest reaches a computer that lies behind a wall: a sandbox, a container or
// a virtual machine.
//
// Inside, Dogged's own program runs as the guest, a [Server] that works with a host
// computer. Outside, a [Computer] asks it for everything over one byte stream, files
// included, so a path can lead only to what a command could reach too. The guest also
// listens for the proxy and for the host's ports and sockets, and passes those
// connections out. The outer half trusts nothing that it is sent.
package guest

import (
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"
)

// Arg makes any program that links this package a guest, if it is the only argument.
// That guest serves one connection, on its standard input and output.
const Arg = "--dogged-guest"

// A guest never gets as far as main. So it does not wait for the packages that are
// initialised later, and the program of a test can be a guest as it is.
func init() {
	if len(os.Args) != 2 || os.Args[1] != Arg {
		return
	}
	Shield()
	runtime.GOMAXPROCS(1) // it only passes messages on, and waking a second thread costs more than it saves
	if err := new(Server).Serve(standardStreams()); err != nil {
		fmt.Fprintln(os.Stderr, "dogged guest:", err)
		os.Exit(1)
	}
	os.Exit(0)
}

// Shield keeps commands from reading this process's memory, where other commands'
// secrets pass, and from ending it with a careless signal.
func Shield() {
	forbidTracing()
	// Commands would inherit signals that were ignored, so these are caught.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM, syscall.SIGPIPE)
}

type streams struct{ in, out *os.File }

// standardStreams are made non-blocking, so that closing them interrupts a read.
func standardStreams() streams {
	open := func(fd int, name string) *os.File {
		_ = syscall.SetNonblock(fd, true) // if this fails, so does the first use
		return os.NewFile(uintptr(fd), name)
	}
	return streams{open(syscall.Stdin, "standard input"), open(syscall.Stdout, "standard output")}
}

func (s streams) Read(p []byte) (int, error) { return s.in.Read(p) }

func (s streams) Write(p []byte) (int, error) { return s.out.Write(p) }

func (s streams) Close() error {
	s.out.Close()
	return s.in.Close()
}
