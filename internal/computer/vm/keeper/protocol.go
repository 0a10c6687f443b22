// Package keeper keeps a virtual machine awake for as long as anyone holds it.
//
// The keeper is a process of its own, so that no session's end, or death, takes the machine
// from the others. The first [Take] starts it. It alone runs the monitor and writes to the
// host's workspace. When the last hold goes, it takes a snapshot and exits.
package keeper

import (
	"os"

	"github.com/dogged/dogged/internal/computer/vm/mirror"
)

// Arg makes any program that links this package a keeper. A Config follows it, as JSON.
const Arg = "--dogged-keeper"

// version changes with what holds and keepers say to each other.
const version = 1

// Config describes a machine. That of the hold which wakes it counts.
type Config struct {
	Dir      string // the machine's folder
	Image    string
	Resident string // a Linux build of Dogged

	Monitor     string // the path of QEMU or Firecracker
	Firecracker bool
	Emulate     bool
	MemoryMiB   int
	CPUs        int

	lock *os.File
}

// Terms are what one hold asks for. They open its connection.
type Terms struct {
	Version   int
	Workspace string
	Session   string

	ReadOnly bool
	Protect  []string // relative to the workspace
	Hide     []string // absolute, like the rest
	Share    []string
	Sockets  []string
}

// An op is asked for on a hold's connection. That, and the Terms, are answered by a reply.
type op string

const (
	opSync         op = "sync"
	opEndLeftovers op = "end leftovers"
	opRelease      op = "release"
)

type reply struct {
	Error  string
	Holder string
	Notes  []mirror.Note
	Last   bool // the keeper is about to exit
}

func replyTo(err error) reply {
	if err == nil {
		return reply{}
	}
	return reply{Error: err.Error()}
}
