package host

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

const posixShell = "/bin/sh"

// watchdogScript reads a tag, and then lists of process groups, each replacing the
// last. Its input ends only when Dogged dies, however that happens. It looks for
// the tag several times because a process may fork while it is being found.
const watchdogScript = `# dogged watchdog
trap '' HUP INT TERM
read -r tag && [ -n "$tag" ] || exit
groups=
while read -r line; do groups=$line; done
for group in $groups; do kill -s KILL -- "-$group"; done
for pass in 1 2 3; do
	for pid in $(` + listTagged + `); do kill -s KILL "$pid"; done
done`

// A watchdog is a shell that ends the commands when Dogged is killed and cannot.
type watchdog struct {
	shell *os.Process
	input io.Writer
	gone  chan struct{}
}

func startWatchdog(tag string) (*watchdog, error) {
	shell := exec.Command(posixShell, "-c", watchdogScript)
	shell.Dir = "/"
	shell.Env = []string{"PATH=/usr/bin:/bin:" + os.Getenv("PATH"), "LC_ALL=C"}
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // out of reach of signals to Dogged's group
	input, err := shell.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := shell.Start(); err != nil {
		return nil, err
	}
	w := &watchdog{shell: shell.Process, input: input, gone: make(chan struct{})}
	go func() {
		defer close(w.gone)
		_ = shell.Wait() // it only ever ends by being killed
	}()
	fmt.Fprintln(input, tag)
	return w, nil
}

// guard names the groups to kill. A watchdog that is gone is replaced, and told
// again, when the next command starts.
func (w *watchdog) guard(groups []int) {
	var line []byte
	for _, id := range groups {
		line = append(strconv.AppendInt(line, int64(id), 10), ' ')
	}
	_, _ = w.input.Write(append(line, '\n'))
}

func (w *watchdog) exited() bool {
	select {
	case <-w.gone:
		return true
	default:
		return false
	}
}

func (w *watchdog) dismiss() {
	_ = w.shell.Kill() // fails only if it is already gone
	<-w.gone
}
