//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// watchMemory samples a process tree until the returned function is called,
// which gives the peak in bytes.
func watchMemory(pid int) (peak func() int) {
	stop, result := make(chan struct{}), make(chan int)
	go func() {
		ticker := time.NewTicker(25 * time.Millisecond)
		defer ticker.Stop()
		highest := 0
		for {
			total, single := treeMemory(pid)
			highest = max(highest, total, single)
			select {
			case <-ticker.C:
			case <-stop:
				result <- highest
				return
			}
		}
	}()
	return func() int {
		close(stop)
		return <-result
	}
}

// treeMemory gives the resident bytes of a process and its descendants, and the
// highest mark that any one of them ever reached, which catches a spike between
// two samples. A process that has just ended counts as nothing.
func treeMemory(pid int) (total, single int) {
	dir := fmt.Sprintf("/proc/%d", pid)
	status, _ := os.ReadFile(dir + "/status")
	total, single = statusBytes(status, "VmRSS:"), statusBytes(status, "VmHWM:")

	lists, _ := filepath.Glob(dir + "/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for field := range strings.FieldsSeq(string(children)) {
			child, err := strconv.Atoi(field)
			if err != nil || isUnexecuted(dir, "/proc/"+field) {
				continue
			}
			childTotal, childSingle := treeMemory(child)
			total, single = total+childTotal, max(single, childSingle)
		}
	}
	return total, single
}

// isUnexecuted reports whether a child is between fork and exec, when it shows
// its parent's memory as its own.
func isUnexecuted(parent, child string) bool {
	a, _ := os.ReadFile(parent + "/cmdline")
	b, _ := os.ReadFile(child + "/cmdline")
	return string(a) == string(b)
}

// statusBytes reads a line such as "VmRSS:  1234 kB". It is zero if there is none.
func statusBytes(status []byte, name string) int {
	_, rest, _ := strings.Cut(string(status), name)
	number, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
	kilobytes, _ := strconv.Atoi(number)
	return kilobytes << 10
}
