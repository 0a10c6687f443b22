package keeper

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/computer/vm/mirror"
	"github.com/dogged/dogged/internal/computer/vm/resident"
)

// mostNotes bounds what one Sync reports.
const mostNotes = 20

// sync obeys the terms of all holds, or one session would pull what another must not change.
func (k *keeper) sync(asker *Terms) ([]mirror.Note, error) {
	workspace := asker.Workspace
	rules := mirror.Rules{Frozen: asker.ReadOnly}
	var hide []string
	for _, terms := range k.holds {
		if terms.Workspace == workspace {
			rules.Protect = append(rules.Protect, terms.Protect...)
			hide = append(hide, terms.Hide...)
		}
	}
	rules.Hide = Inside(workspace, hide)
	notes, err := k.machine.sync(workspace, rules)
	for _, shared := range asker.Share {
		info, statErr := os.Stat(shared)
		if err != nil || statErr != nil {
			continue
		}
		dir, rules := shared, mirror.Rules{Protect: []string{"."}}
		if !info.IsDir() {
			dir, rules.Only = filepath.Dir(shared), filepath.Base(shared)
		}
		rules.Hide = Inside(dir, hide)
		_, err = k.machine.sync(dir, rules)
	}
	notes = slices.DeleteFunc(notes, k.machine.alreadyTold)
	return notes[:min(len(notes), mostNotes)], err
}

// Inside returns those of the paths that lie in dir, relative to it.
func Inside(dir string, paths []string) (inside []string) {
	for _, path := range paths {
		if name, ok := strings.CutPrefix(path, dir+"/"); ok {
			inside = append(inside, name)
		}
	}
	return inside
}

// alreadyTold spares the repetition of a failure, which every Sync meets again.
func (m *machine) alreadyTold(note mirror.Note) bool {
	told := m.told[note]
	if note.Lasting {
		m.told[note] = true
	}
	return told
}

func (m *machine) sync(dir string, rules mirror.Rules) ([]mirror.Note, error) {
	key := dir + "\x00" + rules.Only
	if m.mirrors[key] == nil {
		m.mirrors[key] = &mirror.Mirror{Dir: dir}
	}
	stream, err := m.open(resident.Request{Op: resident.Mirror})
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	notes, err := m.mirrors[key].Sync(stream, rules)
	return notes, m.stopIfHung(err)
}

func (m *machine) stopIfHung(err error) error {
	if failure, ok := errors.AsType[net.Error](err); ok && failure.Timeout() {
		m.monitor.Stop()
	}
	if err != nil && m.mux.IsClosed() {
		return ErrLost
	}
	return err
}
