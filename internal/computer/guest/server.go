package guest

import (
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/hashicorp/yamux"
)

// Server is the guest: the half that runs inside. It may serve many connections, at
// once or one after another. The zero Server is ready for use.
type Server struct {
	// Keep leaves a holder's processes running when its connection drops, until it
	// connects again and closes, or another holder ends its leftovers.
	Keep bool

	mu    sync.Mutex
	seats map[string]*seat // by holder
	doors doors
}

// Serve serves one Computer until the connection drops, and then closes it.
func (s *Server) Serve(conn io.ReadWriteCloser) error {
	defer conn.Close()
	var h hello
	if err := welcome(conn, &h); err != nil {
		return err
	}
	seat, err := s.seat(&h)
	if err != nil {
		refusal := failed(err)
		return send(conn, &refusal)
	}
	err = s.attend(conn, seat)
	if !s.Keep || seat.closed.Load() {
		err = errors.Join(err, s.dismiss(seat))
	}
	return err
}

func welcome(conn io.ReadWriter, h *hello) error {
	theirs := make([]byte, len(Greeting))
	if _, err := io.ReadFull(conn, theirs); err != nil {
		return fmt.Errorf("waiting for a greeting: %w", err)
	}
	if _, err := io.WriteString(conn, Greeting); err != nil {
		return err
	}
	if string(theirs) != Greeting {
		return fmt.Errorf("greeted with %q instead of %q", theirs, Greeting)
	}
	return receive(conn, h, largestRequest)
}

// seat returns the seat that a holder left, or a new one.
func (s *Server) seat(h *hello) (*seat, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if kept := s.seats[h.holder]; kept != nil {
		return kept, nil
	}
	added, err := newSeat(h, s)
	if err != nil {
		return nil, err
	}
	if s.seats == nil {
		s.seats = map[string]*seat{}
	}
	s.seats[h.holder] = added
	return added, nil
}

func (s *Server) dismiss(seat *seat) error {
	s.mu.Lock()
	if s.seats[seat.holder] == seat {
		delete(s.seats, seat.holder)
	}
	s.mu.Unlock()
	return seat.close()
}

// dismissLeftovers frees the seats of the earlier holders of a session.
func (s *Server) dismissLeftovers(current *seat) (err error) {
	s.mu.Lock()
	var left []*seat
	for _, other := range s.seats {
		if other != current && other.session == current.session && !other.connected() {
			left = append(left, other)
		}
	}
	s.mu.Unlock()
	for _, other := range left {
		err = errors.Join(err, s.dismiss(other))
	}
	return err
}

func (s *Server) attend(conn io.ReadWriteCloser, seat *seat) error {
	if err := send(conn, &reply{}); err != nil {
		return err
	}
	mux, err := yamux.Server(conn, Multiplexing())
	if err != nil {
		return err
	}
	defer mux.Close()
	seat.mux.Store(mux)
	for {
		stream, err := mux.AcceptStream()
		if err != nil {
			return nil // the connection has dropped, which is how it always ends
		}
		go (&clerk{server: s, seat: seat, stream: stream}).serve()
	}
}
