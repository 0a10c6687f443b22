package host

import (
	"bytes"
	"encoding/binary"
	"time"

	"golang.org/x/sys/unix"
)

// listTagged is shell code that prints the ids of the processes that carry $tag.
const listTagged = `ps -axwwE -o pid= -o command= | while read -r id rest; do
	case $rest in (*" $tag"*) echo "$id";; esac
done`

// processTable lists the living processes whose ids are at least lowest.
func processTable(lowest int) ([]entry, error) {
	const zombie = 5 // SZOMB in sys/proc.h

	rows, err := unix.SysctlKinfoProcSlice("kern.proc.all")
	if err != nil {
		return nil, err
	}
	var table []entry
	for i := range rows {
		row := &rows[i]
		pid := int(row.Proc.P_pid)
		if pid < lowest || row.Proc.P_stat == zombie {
			continue
		}
		table = append(table, entry{
			identity: identity{pid: pid, born: row.Proc.P_starttime.Nano()},
			parent:   int(row.Eproc.Ppid),
			group:    int(row.Eproc.Pgid),
			env:      environment(pid),
		})
	}
	return table, nil
}

// environment is empty for a process that is not ours to read. The kernel gives a
// count of arguments, the program's path, padding, the arguments and the variables.
func environment(pid int) []byte {
	data, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(data) < 4 {
		return nil
	}
	nul := []byte{0}
	_, rest, _ := bytes.Cut(data[4:], nul)
	rest = bytes.TrimLeft(rest, "\x00")
	for range binary.NativeEndian.Uint32(data) {
		_, rest, _ = bytes.Cut(rest, nul)
	}
	return rest
}

// lowestDescendant gives no bound, since macOS does not tell whether ids have wrapped.
func lowestDescendant(int, time.Time) int { return 0 }
