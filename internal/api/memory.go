package api

import "time"

// Memory is all that the agent remembers.
type Memory struct {
	Dir      string       `json:"dir"`       // of the files
	MaxFacts int          `json:"max_facts"` // the bytes of a page of facts that the model is shown
	Pages    []MemoryPage `json:"pages"`     // by name, without their text
}

// MemoryPage is one Markdown file. One that was removed, or never written, has no size.
type MemoryPage struct {
	Name     string     `json:"name"`
	Kind     MemoryKind `json:"kind"`
	Shared   bool       `json:"shared"` // groups may see it
	Version  int        `json:"version"`
	Size     int        `json:"size"`
	Modified time.Time  `json:"modified,omitzero"`
	Expires  time.Time  `json:"expires,omitzero"`
	Text     string     `json:"text,omitempty"`
	Problem  string     `json:"problem,omitempty"` // why the file cannot be read
}

// MemoryKind is what a page is for, which follows from its name.
type MemoryKind string

// The kinds.
const (
	FactsPage   MemoryKind = "facts"
	JournalPage MemoryKind = "journal"
	ScratchPage MemoryKind = "scratch"
	OtherPage   MemoryKind = "page"
)

// MemoryEdit is a page's new text. What others have changed since Base is merged in.
type MemoryEdit struct {
	Text string `json:"text"`
	Base int    `json:"base"` // the version that was edited, or 0 for a new page
}

// MemoryRestore gives a page the text of an earlier version.
type MemoryRestore struct {
	Version int `json:"version"`
}

// MemoryChange is how a page came to one of its versions.
type MemoryChange struct {
	Page    string    `json:"page"`
	Version int       `json:"version"`
	Time    time.Time `json:"time"`
	By      string    `json:"by"`   // "owner", "outside Dogged", or "session" and its id
	Size    int       `json:"size"` // 0 if the page was removed
}

// MemoryDiff is the difference between two versions of a page.
type MemoryDiff struct {
	Patch string `json:"patch"` // in the unified format
}

// MemoryHit is a passage that a search found.
type MemoryHit struct {
	Page    string `json:"page"`
	Line    int    `json:"line"`
	Heading string `json:"heading,omitempty"`
	Excerpt string `json:"excerpt"`
	Partial bool   `json:"partial,omitempty"` // it has only some of the words
}
