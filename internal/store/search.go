package store

import "context"

// Query selects sessions that people started.
type Query struct {
	Dir      string // only those in this folder
	Text     string // only those that have these words
	Archived bool   // archived ones too
	Limit    int
}

// Search returns the newest sessions that match.
func (s *Store) Search(ctx context.Context, q Query) ([]Summary, error) {
	where, args := `parent = '' AND archived <= ?`, []any{q.Archived}
	if q.Dir != "" {
		where, args = where+` AND dir = ?`, append(args, q.Dir)
	}
	list, err := summaries(ctx, s.readers, where+` ORDER BY created DESC, rowid DESC LIMIT ?`, append(args, q.Limit)...)
	return list, s.explain(err)
}
