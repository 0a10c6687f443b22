package store

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"

	"github.com/dogged/dogged/internal/atomicfile"
)

// OutputDir is the folder for a session's large outputs. It may not exist yet.
func (s *Store) OutputDir(id string) string { return s.path(outputs, id) }

// SnapshotDir is the folder for all sessions' snapshots.
func (s *Store) SnapshotDir() string { return s.path(snapshots) }

// PutBlob stores data that is too large for an event, and returns the name for
// an event to point to. The data is on the disk when it returns.
func (s *Store) PutBlob(data []byte) (name string, err error) {
	sum := sha256.Sum256(data)
	name = hex.EncodeToString(sum[:])
	if err := s.announceBlob(name); err != nil {
		return "", s.explain(err)
	}
	return name, s.explain(atomicfile.Write(s.path(blobs, name), data))
}

// Blob returns what PutBlob stored.
func (s *Store) Blob(name string) ([]byte, error) {
	data, err := os.ReadFile(s.path(blobs, filepath.Base(name)))
	if err != nil {
		return nil, fmt.Errorf("an image of this session is gone; restore it from a backup: %w", err)
	}
	return data, nil
}
