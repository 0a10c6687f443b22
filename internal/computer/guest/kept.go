package guest

// Dismiss ends what a Server with Keep has kept for a holder, as its Close would.
func (s *Server) Dismiss(holder string) error {
	s.mu.Lock()
	kept := s.seats[holder]
	s.mu.Unlock()
	if kept == nil {
		return nil
	}
	return s.dismiss(kept)
}

// standIn returns the seat through which another's processes reach the proxy: that one
// itself or, once its holder has gone, a connected one of the same session.
func (s *Server) standIn(own *seat) *seat {
	if own.connected() {
		return own
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, other := range s.seats {
		if other.session == own.session && other.connected() {
			return other
		}
	}
	return nil
}
