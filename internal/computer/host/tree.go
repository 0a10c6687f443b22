package host

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"sync"
	"syscall"
	"time"
)

const (
	// grace is how long processes have to clean up between SIGTERM and SIGKILL.
	grace = time.Second
	// patience is how long they have in all before they are reported as stuck.
	patience = 10 * time.Second
)

// An identity names one process for good, unlike its id, which is reused.
type identity struct {
	pid  int
	born int64
}

// An entry is a row of the system's process table.
type entry struct {
	identity
	parent, group int
	env           []byte // variables separated by NUL bytes
}

func (e entry) carries(tag string) bool {
	for variable := range bytes.SplitSeq(e.env, []byte{0}) {
		if bytes.HasPrefix(variable, []byte(tag)) {
			return true
		}
	}
	return false
}

// A tree is the processes that carry a tag or are in certain groups, and all
// their descendants.
type tree struct {
	tag    string // a prefix of a variable; never empty
	spare  string // if set, a longer prefix whose carriers are left out
	groups []*group
	lowest int // no member has a lower process id
}

// end returns when the tree has no member left.
func (t tree) end(ctx context.Context) error {
	// Members are remembered, since the death of its parent may hide one.
	known := map[identity]bool{}
	var waited time.Duration
	for pause := time.Millisecond; ; pause = min(2*pause, 100*time.Millisecond) {
		members, err := t.members(known)
		if err != nil || len(members) == 0 {
			return err
		}
		if waited > patience {
			return fmt.Errorf("process %d cannot be ended; it may belong to another user, so end it by hand", members[0].pid)
		}
		// A signal fails if the process has just exited, or shows in the next pass.
		for _, m := range members {
			if waited > grace {
				_ = syscall.Kill(m.pid, syscall.SIGKILL)
			} else if !known[m.identity] {
				_ = syscall.Kill(m.pid, syscall.SIGTERM)
			}
			known[m.identity] = true
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pause):
			waited += pause
		}
	}
}

// members lists the tree's living processes. A parent comes before its children,
// so that a shell is ended before it can move on to its next command.
func (t tree) members(known map[identity]bool) ([]entry, error) {
	table, err := sharedTable(t.lowest)
	if err != nil {
		return nil, fmt.Errorf("listing processes: %w", err)
	}
	ours := map[int]bool{}
	for _, g := range t.groups {
		ours[g.id] = g.alive()
	}
	self := os.Getpid()
	matched := map[int]bool{}
	children := map[int][]entry{}
	for _, e := range table {
		if e.pid == self || t.spare != "" && e.carries(t.spare) {
			continue
		}
		matched[e.pid] = known[e.identity] || ours[e.group] || e.carries(t.tag)
		children[e.parent] = append(children[e.parent], e)
	}
	var members []entry
	for _, e := range table {
		if matched[e.pid] && !matched[e.parent] {
			members = append(members, e)
		}
	}
	for i := 0; i < len(members); i++ {
		pid := members[i].pid
		members = append(members, children[pid]...)
		delete(children, pid)
	}
	return members, nil
}

// lastScan is the latest reading of the whole process table.
var lastScan struct {
	sync.Mutex
	began time.Time
	table []entry
}

// sharedTable is processTable, but callers who arrive during one reading of the
// whole table share the next. Otherwise N sessions that end together would each
// read the processes of all N.
func sharedTable(lowest int) (table []entry, err error) {
	if lowest > 0 {
		return processTable(lowest)
	}
	asked := time.Now()
	lastScan.Lock()
	defer lastScan.Unlock()
	if lastScan.began.After(asked) {
		return lastScan.table, nil
	}
	began := time.Now()
	if table, err = processTable(0); err == nil {
		lastScan.began, lastScan.table = began, table
	}
	return table, err
}
