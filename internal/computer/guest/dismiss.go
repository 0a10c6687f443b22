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
