package mirror

import (
	"crypto/rand"
	"net"
	"os"
	"path/filepath"
	"sync"
)

// Server is the guest's half. The zero Server is ready for use.
type Server struct {
	// Root is put before the host's paths. In a guest it is empty.
	Root string

	mu     sync.Mutex
	copies map[[2]string]*replica // by folder and Rules.Only
}

// Serve answers one Sync, and closes the connection.
func (s *Server) Serve(conn net.Conn) {
	defer conn.Close()
	s.mu.Lock()
	defer s.mu.Unlock()
	w := newWire(conn)
	var r *replica
	for w.err == nil {
		switch op := w.number(); {
		case op == opList:
			r = s.list(w)
		case op == opPull && r != nil:
			r.givePaths(w)
		case op == opPush && r != nil:
			r.takePaths(w)
		default:
			return
		}
		if r != nil {
			r.forget() // commands may move the folder
		}
		w.flush()
	}
}

// Close stops watching the folders.
func (s *Server) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range s.copies {
		r.close()
	}
	s.copies = nil
}

// open starts a new epoch if the folder itself has gone, so that it is filled again
// and the host's is not emptied.
func (s *Server) open(dir, only string) (*replica, error) {
	key, dir := [2]string{dir, only}, filepath.Join(s.Root, dir)
	if r := s.copies[key]; r != nil {
		held, err1 := r.root.Stat(".")
		now, err2 := os.Stat(dir)
		if err1 == nil && err2 == nil && os.SameFile(held, now) {
			return r, nil
		}
		r.close()
		delete(s.copies, key)
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	if s.copies == nil {
		s.copies = map[[2]string]*replica{}
	}
	s.copies[key] = &replica{tree: tree{root: root, hasty: true}, skip: Rules{Only: only}.Hides, epoch: rand.Text()}
	return s.copies[key], nil
}

func (s *Server) list(w *wire) *replica {
	dir, only, token := w.text(), w.text(), w.text()
	if w.err != nil {
		return nil
	}
	r, err := s.open(dir, only)
	var found listing
	var whole int64
	if err == nil {
		if found = r.changesSince(token); found == nil {
			found, err = r.everything()
			whole = 1
		}
	}
	if w.putFault(err); err != nil {
		return nil
	}
	r.token = rand.Text()
	w.putText(r.epoch)
	w.putText(r.token)
	w.putNumber(whole)
	w.putNumber(int64(len(found)))
	w.progress()
	for name, s := range found {
		w.putText(name)
		w.putStamp(s)
	}
	return r
}
