package host

import (
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"
)

// lingerCheck is how often a group that outlived its leader is looked at.
const lingerCheck = 500 * time.Millisecond

// groups are the process groups that have members. The system reuses the id of an
// empty group, so one that is seen empty is forgotten and never signalled again.
type groups struct {
	tag string // the prefix of the tags of all their commands

	mu       sync.Mutex
	live     map[*group]bool
	watchdog *watchdog // nil before the first command and after close
}

type group struct {
	id         int
	set        *groups
	leaderless atomic.Bool
}

// watch makes sure that a watchdog is running, since a command may have killed it.
func (s *groups) watch() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.watchdog == nil || s.watchdog.exited() {
		s.watchdog, err = startWatchdog(s.tag)
	}
	return err
}

func (s *groups) add(id int) *group {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.live == nil {
		s.live = map[*group]bool{}
	}
	g := &group{id: id, set: s}
	s.live[g] = true
	s.publish()
	return g
}

func (s *groups) publish() {
	if s.watchdog == nil {
		return
	}
	var ids []int
	for g := range s.live {
		ids = append(ids, g.id)
	}
	s.watchdog.guard(ids)
}

func (s *groups) list() []*group {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Collect(maps.Keys(s.live))
}

func (s *groups) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.watchdog != nil {
		s.watchdog.dismiss()
	}
	s.live, s.watchdog = nil, nil
}

// leaderExited keeps the group for as long as it has other members.
func (g *group) leaderExited() {
	g.leaderless.Store(true)
	if g.alive() {
		time.AfterFunc(lingerCheck, g.leaderExited)
	}
}

// alive reports whether the id still names this group, and forgets the group if not.
func (g *group) alive() bool {
	g.set.mu.Lock()
	defer g.set.mu.Unlock()
	if !g.set.live[g] {
		return false
	}
	// An id is not reused while its group has members. So if a process has the id
	// of the dead leader, the group of that id is a stranger's.
	if g.leaderless.Load() && (!exists(-g.id) || exists(g.id)) {
		delete(g.set.live, g)
		g.set.publish()
		return false
	}
	return true
}

func (g *group) kill() {
	if g.alive() {
		_ = syscall.Kill(-g.id, syscall.SIGKILL)
	}
}

func exists(pid int) bool {
	return !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH)
}
