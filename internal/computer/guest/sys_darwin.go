package guest

import (
	"syscall"

	"golang.org/x/sys/unix"
)

func forbidTracing() { _ = unix.PtraceDenyAttach() } // the sandbox's profile forbids it too

func changeTime(stat *syscall.Stat_t) *syscall.Timespec { return &stat.Ctimespec }
