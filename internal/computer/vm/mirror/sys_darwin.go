package mirror

import "syscall"

func changeTime(stat *syscall.Stat_t) int64 { return stat.Ctimespec.Nano() }

// A guest is always Linux, so only tests serve from here, and do without a watcher.
type watcher struct{}

func newWatcher(string) *watcher          { return nil }
func (*watcher) close()                   {}
func (*watcher) add(string)               {}
func (*watcher) touched() map[string]bool { return nil }
