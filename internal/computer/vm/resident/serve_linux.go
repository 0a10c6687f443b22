package resident

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"sync"

	"github.com/hashicorp/yamux"
	"golang.org/x/sys/unix"

	"github.com/dogged/dogged/internal/computer/guest"
	"github.com/dogged/dogged/internal/computer/vm/mirror"
	"github.com/dogged/dogged/internal/computer/vm/wire"
)

// Like a guest, a resident never gets as far as main.
func init() {
	if len(os.Args) != 2 || os.Args[1] != Arg {
		return
	}
	// Anywhere else, setting the system up would wreck it.
	err := errors.New("this argument is only for the inside of Dogged's virtual machines")
	if os.Getppid() == 1 && os.Args[0] == "/run/dogged" {
		guest.Shield()
		if err = setUp(); err == nil {
			err = listen((&resident{guests: guest.Server{Keep: true}}).serve)
		}
	}
	fmt.Fprintln(os.Stderr, "dogged resident:", err)
	os.Exit(1)
}

type resident struct {
	guests  guest.Server
	mirror  mirror.Server
	holders holders
	sockets sync.Map // those that were made room for since the boot
}

// serve serves one keeper, and closes the link.
func (r *resident) serve(link io.ReadWriteCloser) error {
	mux, err := yamux.Server(link, guest.Multiplexing())
	if err != nil {
		return err
	}
	for {
		stream, err := mux.Accept()
		if err != nil {
			return link.Close()
		}
		go r.attend(stream)
	}
}

func (r *resident) attend(stream net.Conn) {
	defer stream.Close()
	var request Request
	if wire.Receive(stream, &request) != nil {
		return
	}
	var err error
	switch request.Op {
	case Serve:
		_ = r.guests.Serve(stream) // the other half knows
		return
	case ServeReadOnly:
		if confined, err := spawnReadOnly(request.Dir); err == nil {
			wire.Splice(stream, confined)
		} else {
			fmt.Fprintln(os.Stderr, "dogged resident:", err)
		}
		return
	case Mirror:
		r.mirror.Serve(stream)
		return
	case Greet:
		err = r.greet(request)
	case Dismiss:
		err = r.guests.Dismiss(request.Holder)
	case Release:
		for _, idle := range r.holders.release(request.Holder, census()) {
			err = errors.Join(err, r.guests.Dismiss(idle))
		}
	case Flush:
		unix.Sync()
	default:
		err = fmt.Errorf("the request %q is unknown", request.Op)
	}
	var reply Reply
	if err != nil {
		reply.Error = err.Error()
	}
	_ = wire.Send(stream, reply) // the keeper notices that none came
}

func (r *resident) greet(request Request) error {
	if request.Holder != "" {
		r.holders.add(request.Holder)
	}
	for _, socket := range request.Sockets {
		// One that an earlier boot left on the disk would be taken for the real one.
		if _, seen := r.sockets.LoadOrStore(socket, true); !seen {
			os.Remove(socket)
		}
	}
	now := unix.NsecToTimeval(request.Now.UnixNano())
	return unix.Settimeofday(&now)
}
