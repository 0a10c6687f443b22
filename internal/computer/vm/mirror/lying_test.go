package mirror

import (
	"errors"
	"net"
	"testing"
)

// lie plays a guest that claims to have a file.
func lie(conn net.Conn, name string, size int64) {
	defer conn.Close()
	w, claim := newWire(conn), stamp{Kind: file, Perm: 0o755, Size: size}
	for w.number() == opList {
		_, _, _ = w.text(), w.text(), w.text()
		w.putFault(nil)
		w.putText("") // the epoch that the host knows
		w.putText("token")
		w.putNumber(1)
		w.putNumber(1)
		w.putText(name)
		w.putStamp(claim)
		w.flush()
		if w.number() != opPull {
			return
		}
		_, _ = w.number(), w.text()
		w.putStamp(claim)
		w.putText("lie")
		w.end(nil)
		w.flush()
	}
}

func TestALyingGuestWritesNowhereElse(t *testing.T) {
	const untouched = "host/ host/.git/ host/.git/hooks/ host/in->.git/hooks host/out->../outside outside/"
	for _, test := range []struct {
		name    string
		size    int64
		garbled bool
		want    string
	}{
		{"plain", 3, false, "host/ host/.git/ host/.git/hooks/ host/in->.git/hooks host/out->../outside host/plain*=lie outside/"},
		{"longer-than-it-says", 1, true, untouched},
		{"../outside/file", 3, true, untouched},
		{"x/../.git/hooks/file", 3, true, untouched},
		{"out/file", 3, false, untouched},
		{"in/file", 3, false, untouched},
		{".GIT/Hooks/file", 3, false, untouched},
	} {
		t.Run(test.name, func(t *testing.T) {
			dir := t.TempDir()
			r := newRig(t, dir)
			r.sh(r.host, "mkdir -p ../outside .git/hooks; ln -s ../outside out; ln -s .git/hooks in")
			ours, theirs := net.Pipe()
			defer ours.Close()
			go lie(theirs, test.name, test.size)
			_, err := r.mirror.Sync(ours, Rules{}) // fails in any case, since the guest takes no push
			if got := r.describe(dir); got != test.want || errors.Is(err, errGarbled) != test.garbled {
				t.Errorf("got %s\nand %v", got, err)
			}
		})
	}
}
