package mirror

import (
	"maps"
	"path"
	"slices"
	"syscall"
)

// A replica is the guest's copy of one folder.
type replica struct {
	tree
	skip         func(string) bool
	epoch, token string
	watcher      *watcher // nil if every listing must be whole
}

func (r *replica) close() {
	r.watcher.close()
	r.root.Close()
}

func (r *replica) everything() (listing, error) {
	r.watcher.close()
	r.watcher, r.token = newWatcher(r.root.Name()), ""
	s := scanner{listing{}, r.skip, r.watcher.add}
	if err := s.scan(r.root, "."); err != nil {
		return nil, err
	}
	if len(s.found) > mostPaths {
		return nil, errTooMany
	}
	return s.found, nil
}

// changesSince returns nil if it cannot tell.
func (r *replica) changesSince(token string) listing {
	touched := r.watcher.touched()
	if touched == nil || token == "" || token != r.token {
		return nil
	}
	s := scanner{listing{}, r.skip, r.watcher.add}
	for _, name := range slices.Sorted(maps.Keys(touched)) {
		if _, scanned := s.found[name]; scanned || r.skip(name) {
			continue
		}
		info, err := r.lstat(name)
		now := stampOf(info)
		if now.Kind == file && info.Sys().(*syscall.Stat_t).Nlink > 1 {
			return nil // it has changed under its other names too
		}
		if s.found[name] = now; err == nil && touched[name] && now.Kind == folder {
			err = s.scan(r.root, name)
		}
		if err != nil {
			return nil
		}
	}
	return s.found
}

func (r *replica) givePaths(w *wire) {
	names := make([]string, w.count(2*mostPaths))
	for i := range names {
		names[i] = w.text()
	}
	for _, name := range names {
		r.send(w, name)
	}
}

// takePaths answers only when all has arrived, since the host reads only then.
func (r *replica) takePaths(w *wire) {
	n := w.count(2 * mostPaths)
	made, faults := make([]stamp, n), make([]error, n)
	watched := "."
	for i := range n {
		name, old, wanted := w.text(), w.stamp(), kind(w.number())
		if w.err != nil {
			return
		}
		_, made[i], faults[i] = r.receive(w, name, old, wanted)
		// The host now knows of these entries, so their removal must not go unseen.
		if dir := path.Dir(name); made[i].Kind != nothing && dir != watched {
			r.watcher.add(dir)
			watched = dir
		}
	}
	for i := range n {
		w.putStamp(made[i])
		w.putFault(faults[i])
	}
}
