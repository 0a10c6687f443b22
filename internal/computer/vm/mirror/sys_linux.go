package mirror

import (
	"bytes"
	"encoding/binary"
	"errors"
	"path"
	"syscall"

	"golang.org/x/sys/unix"
)

func changeTime(stat *syscall.Stat_t) int64 { return stat.Ctim.Nano() }

// A watcher knows which paths were touched, so that a command's cost does not follow
// the size of the workspace. A nil watcher knows nothing.
type watcher struct {
	fd      int
	root    string
	folders map[int32]string
	lost    bool
	events  []byte
}

func newWatcher(root string) *watcher {
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return nil
	}
	return &watcher{fd: fd, root: root, folders: map[int32]string{}, events: make([]byte, 64<<10)}
}

func (w *watcher) close() {
	if w != nil {
		go unix.Close(w.fd) // the kernel takes its time over this
	}
}

func (w *watcher) add(dir string) {
	if w == nil {
		return
	}
	const events = unix.IN_MODIFY | unix.IN_ATTRIB | unix.IN_CLOSE_WRITE | unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVE
	id, err := unix.InotifyAddWatch(w.fd, path.Join(w.root, dir), events|unix.IN_ONLYDIR|unix.IN_EXCL_UNLINK)
	w.folders[int32(id)] = dir
	w.lost = w.lost || err != nil
}

// touched returns the paths touched since the last call, and for each whether it was
// created. It returns nil if some may be missing.
func (w *watcher) touched() map[string]bool {
	touched := map[string]bool{}
	for w != nil && !w.lost {
		n, err := unix.Read(w.fd, w.events)
		if errors.Is(err, unix.EAGAIN) {
			return touched
		}
		w.lost = err != nil
		for events := w.events[:max(n, 0)]; len(events) > 0; {
			id, mask := int32(binary.NativeEndian.Uint32(events)), binary.NativeEndian.Uint32(events[4:])
			end := unix.SizeofInotifyEvent + binary.NativeEndian.Uint32(events[12:])
			w.note(touched, id, mask, string(bytes.TrimRight(events[unix.SizeofInotifyEvent:end], "\x00")))
			events = events[end:]
		}
	}
	return nil
}

func (w *watcher) note(touched map[string]bool, id int32, mask uint32, base string) {
	switch {
	case mask&(unix.IN_Q_OVERFLOW|unix.IN_UNMOUNT) != 0, mask&unix.IN_ISDIR != 0 && mask&unix.IN_MOVE != 0:
		w.lost = true // a folder takes its entries along, without a word about them
	case mask&unix.IN_IGNORED != 0:
		delete(w.folders, id)
	case base != "":
		name := path.Join(w.folders[id], base)
		touched[name] = touched[name] || mask&unix.IN_CREATE != 0
	}
}
