// Package store keeps sessions' logs in SQLite, with an index of their status
// and a ledger of each day's spend. Any number of processes may share one store.
package store

import (
	"context"
	"database/sql"
	_ "embed"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"time"

	_ "modernc.org/sqlite" // registers the driver
)

// busyTimeout is how long a writer waits for another process's transaction.
const busyTimeout = 30 * time.Second

//go:embed schema.sql
var schema string

// Store is the data under one home folder. It is safe for concurrent use.
type Store struct {
	home    string
	writer  *sql.DB // one connection, so that writers queue here rather than spin in SQLite
	readers *sql.DB
	writes  statements
	watches watches
}

// Open opens the store under home, creating it if need be.
func Open(ctx context.Context, home string) (*Store, error) {
	s := &Store{home: home}
	if err := s.makeHome(); err != nil {
		return nil, err
	}
	var err error
	if s.writer, err = s.connect(1); err != nil {
		return nil, err
	}
	if s.readers, err = s.connect(4); err != nil {
		return nil, errors.Join(err, s.writer.Close())
	}
	if err := s.prepare(ctx); err != nil {
		return nil, errors.Join(s.explain(err), s.Close())
	}
	return s, nil
}

func (s *Store) connect(connections int) (*sql.DB, error) {
	options := url.Values{
		"_txlock": {"immediate"},
		"_pragma": {fmt.Sprintf("busy_timeout(%d)", busyTimeout.Milliseconds()), "synchronous(FULL)", "secure_delete(ON)"},
	}
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: s.File(), RawQuery: options.Encode()}).String())
	if err != nil {
		return nil, s.explain(err)
	}
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return db, nil
}

func (s *Store) prepare(ctx context.Context) error {
	version, err := s.version(ctx)
	if err == nil && version == 0 {
		version, err = s.create(ctx)
	}
	if err == nil && version < schemaVersion {
		err = s.upgrade(ctx)
	}
	if err != nil {
		return err
	}
	if version > schemaVersion {
		return fmt.Errorf("a newer Dogged wrote %s (layout %d; this release reads %d); upgrade Dogged, or set DOGGED_HOME to another folder",
			s.File(), version, schemaVersion)
	}
	return s.writes.prepare(ctx, s.writer)
}

func (s *Store) version(ctx context.Context) (version int, err error) {
	err = s.writer.QueryRowContext(ctx, "PRAGMA user_version").Scan(&version)
	return version, err
}

// create lays out an empty database. SQLite does not wait for others when it
// changes the journal mode, so processes that start together take turns.
func (s *Store) create(ctx context.Context) (int, error) {
	lock := s.lock("create")
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return 0, err
	}
	defer lock.Close()
	if version, err := s.version(ctx); err != nil || version != 0 {
		return version, err
	}
	if err := retryBusy(ctx, func() error {
		_, err := s.writer.ExecContext(ctx, "PRAGMA journal_mode = WAL")
		return err
	}); err != nil {
		return 0, err
	}
	return schemaVersion, s.upgrade(ctx)
}

// transact runs fn in a write transaction, which is on the disk when it returns.
func (s *Store) transact(ctx context.Context, fn func(*sql.Tx) error) error {
	tx, err := s.writer.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := fn(tx); err != nil {
		_ = tx.Rollback() // SQLite has already rolled back after some errors
		return err
	}
	return tx.Commit()
}

// Verify reads the whole database and reports any damage.
func (s *Store) Verify(ctx context.Context) error {
	var verdict string
	if err := s.readers.QueryRowContext(ctx, "PRAGMA quick_check(1)").Scan(&verdict); err != nil {
		return s.explain(err)
	}
	if verdict != "ok" {
		return s.damaged(errors.New(verdict))
	}
	return nil
}

// File is the database's path.
func (s *Store) File() string { return s.path(database) }

// Home is the folder that holds everything.
func (s *Store) Home() string { return s.home }

func (s *Store) path(names ...string) string {
	return filepath.Join(s.home, filepath.Join(names...))
}

// Close releases the database.
func (s *Store) Close() error { return errors.Join(s.readers.Close(), s.writer.Close()) }
