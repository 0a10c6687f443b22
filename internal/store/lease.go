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
	// LastAlive is about when the driver before was last known to be at work.
	LastAlive time.Time

	store *Store
	id    string
	lock  *flock.Flock
}

// Acquire takes a session's lease, or fails with ErrDriven. It counts a crash in
// advance, which Release takes back.
func (s *Store) Acquire(ctx context.Context, id string) (*Lease, error) {
	lock, err := s.take(ctx, id)
	if err != nil {
		return nil, err
	}
	lease := &Lease{store: s, id: id, lock: lock}
	if info, err := os.Stat(lock.Path()); err == nil {
		lease.LastAlive = info.ModTime()
	}
	err = s.writer.QueryRow(`UPDATE sessions SET epoch = epoch + 1, crashes = crashes + 1 WHERE id = ? RETURNING epoch`, id).Scan(&lease.Epoch)
	if errors.Is(err, sql.ErrNoRows) {
		err = ErrNotFound
	}
	if err != nil {
		return nil, errors.Join(s.explain(err), lock.Close())
	}
	return lease, nil
}

// Beat marks the driver as alive, at no cost to the disk.
func (l *Lease) Beat() {
	_ = os.Chtimes(l.lock.Path(), time.Time{}, time.Now()) // the log's last event stands in
}

// Release gives the lease up.
func (l *Lease) Release() error {
	_ = l.store.Acquit(l.id) // at worst a crash is counted that did not happen
	return l.lock.Close()
}

func (s *Store) take(ctx context.Context, name string) (*flock.Flock, error) {
	lock := s.lock(name)
	patience, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	if _, err := lock.TryLockContext(patience, lockRetry); errors.Is(err, context.DeadlineExceeded) {
		return nil, ErrDriven
	} else if err != nil {
		return nil, s.explain(err)
	}
	return lock, nil
}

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
