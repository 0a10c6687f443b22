package guest

import (
	"syscall"

	"golang.org/x/sys/unix"
)

func forbidTracing() { _ = unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0) } // cannot fail with these arguments

func changeTime(stat *syscall.Stat_t) *syscall.Timespec { return &stat.Ctim }
