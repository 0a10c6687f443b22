package resident

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// holders decides when the guest can forget a holder that has gone, which ends whatever
// that still runs. Without it, every wake would leave a shell and a listener behind.
type holders struct {
	mu       sync.Mutex
	released map[string]bool
	// suspects are, for a process without a tag, those who were there when it was first seen.
	suspects map[int][]string
}

func (h *holders) add(holder string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.released == nil {
		h.released = map[string]bool{}
	}
	h.released[holder] = false
}

// release returns, and forgets, all released holders that own none of the processes.
func (h *holders) release(holder string, environments map[int]string) (idle []string) {
	h.add(holder)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.released[holder] = true
	known, busy, suspects := slices.Sorted(maps.Keys(h.released)), map[string]bool{}, map[int][]string{}
	for pid, env := range environments {
		owners := slices.DeleteFunc(slices.Clone(known), func(holder string) bool { return !strings.Contains(env, "="+holder+".") })
		if len(owners) == 0 {
			if owners = h.suspects[pid]; owners == nil {
				owners = known
			}
			suspects[pid] = owners
		}
		for _, owner := range owners {
			busy[owner] = true
		}
	}
	h.suspects = suspects
	for _, holder := range known {
		if h.released[holder] && !busy[holder] {
			idle = append(idle, holder)
			delete(h.released, holder)
		}
	}
	return idle
}

// census returns the environment of each process that a command may have started.
func census() map[int]string {
	environments := map[int]string{}
	dirs, _ := filepath.Glob("/proc/[0-9]*") // the pattern is sound
	for _, dir := range dirs {
		pid, _ := strconv.Atoi(filepath.Base(dir))
		if _, err := os.Readlink(dir + "/exe"); err != nil || pid == 1 || pid == os.Getpid() {
			continue // the kernel's, dead or ours
		}
		command, _ := os.ReadFile(dir + "/cmdline") // it may have ended meanwhile
		env, _ := os.ReadFile(dir + "/environ")
		if !strings.Contains(string(command), "# dogged watchdog") {
			environments[pid] = string(env)
		}
	}
	return environments
}
