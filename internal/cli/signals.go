package cli

import (
	"os"
	"os/signal"
	"syscall"
)

// signals are the requests to stop that arrive while a goal is driven.
type signals chan os.Signal

func catchSignals() signals {
	s := make(signals, 1)
	signal.Notify(s, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(s, syscall.SIGHUP)
	}
	return s
}

// stop lets the next signal end the process at once, which is as safe as any crash.
func (s signals) stop() { signal.Stop(s) }
