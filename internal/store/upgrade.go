package store

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
)

// upgrades lead from each layout to the next, starting from schema.sql's. Only add to the end.
var upgrades = [...]string{
	// How far each user has read each session.
	`CREATE TABLE reads (
		session TEXT    NOT NULL,
		user    TEXT    NOT NULL,
		seq     INTEGER NOT NULL,
		PRIMARY KEY (session, user)
	) WITHOUT ROWID;`,
	// The job that a session is, and the webhook that it is or sleeps on.
	`ALTER TABLE sessions ADD COLUMN job TEXT NOT NULL DEFAULT '';
	ALTER TABLE sessions ADD COLUMN webhook TEXT NOT NULL DEFAULT '';
	CREATE UNIQUE INDEX sessions_by_job ON sessions (job) WHERE job != '';
	CREATE INDEX sessions_by_webhook ON sessions (webhook) WHERE webhook != '';`,
	// Where alerts go, and each alert on its way to each. Letter describes the columns.
	`CREATE TABLE channels (name TEXT PRIMARY KEY) WITHOUT ROWID;
	CREATE TABLE outbox (
		id      INTEGER PRIMARY KEY AUTOINCREMENT,
		channel TEXT    NOT NULL,
		session TEXT    NOT NULL,
		card    TEXT    NOT NULL,
		kind    TEXT    NOT NULL,
		title   TEXT    NOT NULL,
		text    TEXT    NOT NULL,
		created INTEGER NOT NULL,
		state   TEXT    NOT NULL,
		due     INTEGER NOT NULL,
		message TEXT    NOT NULL DEFAULT '',
		digest  INTEGER NOT NULL DEFAULT 0,
		tries   INTEGER NOT NULL DEFAULT 0,
		tried   INTEGER NOT NULL DEFAULT 0,
		problem TEXT    NOT NULL DEFAULT ''
	);`,
}

// schemaVersion is the layout that this release writes, and the newest that it opens.
const schemaVersion = 1 + len(upgrades)

// upgrade brings an empty or older database to this release's layout, unless another process just has.
func (s *Store) upgrade(ctx context.Context) error {
	return s.transact(ctx, func(tx *sql.Tx) error {
		var version int
		if err := tx.QueryRowContext(ctx, "PRAGMA user_version").Scan(&version); err != nil || version >= schemaVersion {
			return err
		}
		steps := append([]string{schema}, upgrades[:]...)[max(0, version):]
		_, err := tx.ExecContext(ctx, fmt.Sprintf("%s PRAGMA user_version = %d;", strings.Join(steps, "\n"), schemaVersion))
		return err
	})
}
