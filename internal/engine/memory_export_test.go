package engine

// JournalSummary lets a test repeat the call, as a crash would.
func (d *Driver) JournalSummary(summary string) error { return d.journalSummary(summary) }
