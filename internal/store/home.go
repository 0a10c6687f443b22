package store

import (
	"fmt"
	"os"
)

// What the store keeps in its home.
const (
	database  = "dogged.db"
	blobs     = "blobs"
	outputs   = "outputs"
	snapshots = "snapshots"
	scratch   = "scratch" // backups being made or unpacked
)

func (s *Store) makeHome() error {
	if err := os.MkdirAll(s.path("locks"), 0o700); err != nil {
		return fmt.Errorf("cannot create Dogged's data folder; set DOGGED_HOME to one that you can write: %w", err)
	}
	return nil
}
