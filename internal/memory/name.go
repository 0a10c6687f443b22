package memory

import (
	"fmt"
	"io/fs"
	"strings"
	"unicode"
)

// Kind is what a page is for, which follows from its name.
type Kind string

// The kinds.
const (
	Facts   Kind = "facts"   // always in the model's context
	Journal Kind = "journal" // one page a day
	Scratch Kind = "scratch" // removed ScratchLife after its last change
	Other   Kind = "page"
)

// The names that have a meaning. The shared folder has the same ones within it.
const (
	FactsPage     = "facts.md"
	ScratchFolder = "scratch/"
	SharedFolder  = "shared/"
	journalFolder = "journal/"
)

const (
	extension    = ".md"
	maxNameBytes = 240
	maxDepth     = 8
)

// KindOf ignores case, as some file systems do.
func KindOf(name string) Kind {
	if IsShared(name) {
		_, name, _ = strings.Cut(name, "/")
	}
	switch {
	case strings.EqualFold(name, FactsPage):
		return Facts
	case within(name, journalFolder):
		return Journal
	case within(name, ScratchFolder):
		return Scratch
	}
	return Other
}

// IsShared reports whether a page is in the folder that groups may see.
func IsShared(name string) bool { return within(name, SharedFolder) }

func within(name, folder string) bool {
	first, _, nested := strings.Cut(name, "/")
	return nested && strings.EqualFold(first+"/", folder)
}

// Name returns the full name of the page that a person or a model means.
func (m *Memory) Name(given string) (string, error) {
	name := strings.TrimPrefix(strings.TrimSpace(given), "./")
	if !hasExtension(name) {
		name += extension
	}
	if IsShared(name) {
		_, rest, _ := strings.Cut(name, "/")
		name = SharedFolder + rest
	} else {
		name = m.scope + name
	}
	if masked, err := m.mask(name); err != nil {
		return "", err
	} else if masked != name {
		return "", fmt.Errorf("%w: the page's name holds a secret; choose another", ErrInvalid)
	}
	if !validName(name) {
		return "", fmt.Errorf("%w: %.80q is not a page's name; give one like people/sam.md, of at most %d bytes and %d parts, none of which begins with a dot",
			ErrInvalid, given, maxNameBytes, maxDepth)
	}
	return name, nil
}

func hasExtension(name string) bool {
	return strings.EqualFold(name[max(0, len(name)-len(extension)):], extension)
}

func validName(name string) bool {
	return fs.ValidPath(name) && hasExtension(name) && len(name) <= maxNameBytes && strings.Count(name, "/") < maxDepth &&
		!strings.Contains("/"+name, "/.") && !strings.ContainsFunc(name, func(r rune) bool { return r == '\\' || !unicode.IsGraphic(r) })
}
