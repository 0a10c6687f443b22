package host

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"time"
)

// listTagged is shell code that prints the ids of the processes that carry $tag.
const listTagged = `grep -lsF -e "$tag" /proc/[0-9]*/environ | cut -d/ -f3`

// processTable lists the living processes whose ids are at least lowest.
func processTable(lowest int) ([]entry, error) {
	proc, err := os.Open("/proc")
	if err != nil {
		return nil, err
	}
	defer proc.Close()
	names, err := proc.Readdirnames(-1)
	if err != nil {
		return nil, err
	}
	var table []entry
	for _, name := range names {
		if pid, err := strconv.Atoi(name); err == nil && pid >= lowest {
			if e, ok := readEntry(pid); ok {
				table = append(table, e)
			}
		}
	}
	return table, nil
}

func readEntry(pid int) (e entry, ok bool) {
	// Positions in proc_pid_stat(5), counted from the field after the program's name.
	const state, parent, group, threads, born = 0, 1, 2, 17, 19
	const tries = 20

	dir := "/proc/" + strconv.Itoa(pid)
	for try := 1; ; try++ {
		stat, err := os.ReadFile(dir + "/stat")
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		if err != nil || len(fields) <= born || fields[state] == "Z" && fields[threads] == "1" {
			return entry{}, false
		}
		e.pid = pid
		e.parent, _ = strconv.Atoi(fields[parent])
		e.group, _ = strconv.Atoi(fields[group])
		e.born, _ = strconv.ParseInt(fields[born], 10, 64)
		e.env, err = os.ReadFile(dir + "/environ")

		// In the middle of an exec a process has no environment. Kernel threads,
		// which are in no group, never have one.
		busy := fields[state] == "R" || fields[state] == "D"
		if err != nil || len(e.env) > 0 || !busy || e.group == 0 || try == tries {
			return e, true
		}
		time.Sleep(time.Millisecond)
	}
}

// lowestDescendant bounds the ids of a process's descendants, which saves a short
// command from reading the whole table. Ids rise until they wrap, and do not go
// all the way round in a quarter of a second.
func lowestDescendant(pid int, started time.Time) int {
	if time.Since(started) > time.Second/4 {
		return 0
	}
	text, _ := os.ReadFile("/proc/sys/kernel/ns_last_pid")
	last, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	if last < pid {
		return 0
	}
	return pid
}
