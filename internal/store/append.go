package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"hash/crc32"
	"slices"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/session"
)

// checkpointEvery bounds how many events Load has to fold.
const checkpointEvery = 200

// Batch is some events for one session.
type Batch struct {
	// Events are numbered on from the end of the log, as the writer last saw it.
	Events []event.Event
	// State is the fold of the log with Events in it.
	State *session.State
	// Epoch is the writer's Lease.Epoch, or zero if it is not the driver.
	Epoch   int64
	Charges []Charge
	// Alerts go to the outbox: for every channel and, with ToCommand, for CommandChannel.
	Alerts    []session.Alert
	ToCommand bool
}

// statements are the writes of every step, parsed once.
type statements struct {
	position, insertEvent, moveHead, charge *sql.Stmt
}

func (st *statements) prepare(ctx context.Context, db *sql.DB) (err error) {
	prepare := func(query string) (stmt *sql.Stmt) {
		if err == nil {
			stmt, err = db.PrepareContext(ctx, query)
		}
		return stmt
	}
	st.position = prepare(`SELECT head, epoch, state, title, archived, holds_dir, wake_at, job, webhook FROM sessions WHERE id = ?`)
	st.insertEvent = prepare(`INSERT INTO events (session, seq, crc, says, data) VALUES (?, ?, ?, ?, ?)`)
	st.moveHead = prepare(`UPDATE sessions SET head = ?, updated = ?, crashes = iif(?, min(crashes, 1), crashes) WHERE id = ?`)
	st.charge = prepare(`INSERT INTO days (day, spent, held) VALUES (?, ?, ?)
		ON CONFLICT (day) DO UPDATE SET spent = spent + excluded.spent, held = held + excluded.held
		RETURNING spent, held`)
	return err
}

// Append commits all the batches or none. It fails with ErrConflict, ErrStale,
// ErrRepeated, a *FolderHeldError or a *DailyLimitError as each of those describes.
func (s *Store) Append(ctx context.Context, batches ...Batch) error {
	return s.AppendAlone(ctx, func() ([]Batch, error) { return batches, nil })
}

// AppendAlone keeps all other writers waiting while prepare reads and decides,
// so that a busy driver cannot make it lose the race again and again.
func (s *Store) AppendAlone(ctx context.Context, prepare func() ([]Batch, error)) error {
	var batches []Batch
	// A commit that was interrupted may or may not have happened.
	ctx = context.WithoutCancel(ctx)
	err := s.transact(ctx, func(tx *sql.Tx) (err error) {
		if batches, err = prepare(); err != nil {
			return err
		}
		for _, b := range batches {
			if err := s.append(ctx, tx, b); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return s.explain(err)
	}
	for _, b := range batches {
		s.watches.notify(b.State.ID)
	}
	return nil
}

func (s *Store) append(ctx context.Context, tx *sql.Tx, b Batch) error {
	if len(b.Events) == 0 {
		return nil
	}
	id, first, last := b.State.ID, b.Events[0], b.Events[len(b.Events)-1]
	if first.Seq == 1 {
		if _, err := tx.ExecContext(ctx, `INSERT OR IGNORE INTO sessions (id, parent, dir, created, updated, head) VALUES (?1, ?2, ?3, ?4, ?4, 0)`,
			id, b.State.Parent, b.State.Dir, first.Time.UnixMilli()); err != nil {
			return err
		}
	}
	indexed, err := s.admit(ctx, tx, b)
	if err != nil {
		return err
	}
	if err := s.insert(ctx, tx, id, b.Events); err != nil {
		return err
	}
	// A session that gets to the end of a turn is not what crashed the drivers before.
	endsTurn := slices.ContainsFunc(b.Events, func(e event.Event) bool { return e.Body == event.TurnEnded{} })
	if _, err := tx.Stmt(s.writes.moveHead).ExecContext(ctx, last.Seq, last.Time.UnixMilli(), endsTurn, id); err != nil {
		return err
	}
	if err := reindex(ctx, tx, b.State, indexed); err != nil {
		return err
	}
	if err := s.charge(ctx, tx, b.Charges); err != nil {
		return err
	}
	if err := post(ctx, tx, b); err != nil {
		return err
	}
	if slices.ContainsFunc(b.Events, wantsCheckpoint) {
		return checkpoint(ctx, tx, b.State)
	}
	return nil
}

// admit checks that the writer is current, and returns the session's index entry.
func (s *Store) admit(ctx context.Context, tx *sql.Tx, b Batch) (entry, error) {
	var head, epoch int64
	var e entry
	err := tx.Stmt(s.writes.position).QueryRowContext(ctx, b.State.ID).Scan(&head, &epoch, &e.state, &e.title, &e.archived, &e.holdsDir, &e.wakeAt, &e.job, &e.webhook)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return e, ErrNotFound
	case err != nil:
		return e, err
	case b.Epoch != 0 && b.Epoch != epoch:
		return e, ErrStale
	case b.Events[0].Seq != head+1:
		return e, ErrConflict
	default:
		return e, nil
	}
}

func (s *Store) insert(ctx context.Context, tx *sql.Tx, id string, events []event.Event) error {
	insert := tx.Stmt(s.writes.insertEvent)
	for _, e := range events {
		data, err := e.MarshalJSON()
		if err != nil {
			return err
		}
		if _, err := insert.ExecContext(ctx, id, e.Seq, crc32.ChecksumIEEE(data), event.Message(e.Body) != nil, string(data)); err != nil {
			return err
		}
		if err := claimMessageID(ctx, tx, id, e); err != nil {
			return err
		}
		if err := indexText(ctx, tx, id, e); err != nil {
			return err
		}
		if err := noteUses(ctx, tx, id, e, data); err != nil {
			return err
		}
	}
	return nil
}

// wantsCheckpoint is also true where a session may come to rest, so that it wakes quickly.
func wantsCheckpoint(e event.Event) bool {
	switch e.Body.(type) {
	case event.TurnEnded, event.Waiting:
		return true
	default:
		return e.Seq%checkpointEvery == 0
	}
}

func checkpoint(ctx context.Context, tx *sql.Tx, state *session.State) error {
	data, err := json.Marshal(state)
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `INSERT OR REPLACE INTO checkpoints (session, version, crc, state) VALUES (?, ?, ?, ?)`,
		state.ID, session.CheckpointVersion, crc32.ChecksumIEEE(data), string(data))
	return err
}
