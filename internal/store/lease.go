package store

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"time"

	"github.com/gofrs/flock"
)

const (
	lockRetry = 5 * time.Millisecond
	// lockPatience outlasts Driven, which holds a lock for an instant to look at it.
	lockPatience = 250 * time.Millisecond
)

// Lease is the right to drive one session. It rests on a file lock, which the
// system drops however the process ends. Should two processes hold it all the
// same, only the later one's Epoch is accepted.
type Lease struct {
	Epoch int64 // 1 for a session's first driver
	lock  *flock.Flock
}

// Acquire takes a session's lease, or fails with ErrDriven.
func (s *Store) Acquire(ctx context.Context, id string) (*Lease, error) {
	lease := &Lease{lock: s.lock(id)}
	patience, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	if _, err := lease.lock.TryLockContext(patience, lockRetry); errors.Is(err, context.DeadlineExceeded) {
		return nil, ErrDriven
	} else if err != nil {
		return nil, s.explain(err)
	}
	err := s.writer.QueryRowContext(ctx, `UPDATE sessions SET epoch = epoch + 1 WHERE id = ? RETURNING epoch`, id).Scan(&lease.Epoch)
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrNotFound
	}
	if err != nil {
		return nil, errors.Join(s.explain(err), lease.Release())
	}
	return lease, nil
}

// Release gives the lease up.
func (l *Lease) Release() error { return l.lock.Close() }

// Driven reports whether any process holds a session's lease.
func (s *Store) Driven(id string) bool {
	probe := s.lock(id, flock.SetFlag(os.O_RDONLY))
	defer probe.Close()
	free, err := probe.TryRLock()
	return err == nil && !free
}

func (s *Store) lock(name string, options ...flock.Option) *flock.Flock {
	return flock.New(s.path("locks", name), options...)
}
