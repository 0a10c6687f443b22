package mirror

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"syscall"
)

// inOrder puts removals first, from the leaves up, and then the rest from the root down.
func inOrder(names []string, source listing) {
	slices.SortFunc(names, func(a, b string) int {
		switch goneA, goneB := source[a].Kind == nothing, source[b].Kind == nothing; {
		case goneA && goneB:
			return strings.Compare(b, a)
		case goneA:
			return -1
		case goneB:
			return 1
		}
		return strings.Compare(a, b)
	})
}

func (p *pass) pull() {
	if len(p.pulls) == 0 {
		return
	}
	inOrder(p.pulls, p.Guest)
	p.wire.putNumber(opPull)
	p.wire.putNumber(int64(len(p.pulls)))
	for _, name := range p.pulls {
		p.wire.putText(name)
	}
	p.wire.flush()
	for _, name := range p.pulls {
		target := cmp.Or(p.aside[name], name)
		sent, made, err := p.tree.receive(p.wire, target, p.host[target], p.Guest[name].Kind)
		switch {
		case p.wire.err != nil:
			return
		case err != nil:
			p.failed(name, err, "could not be copied to the host")
		case target != name:
			p.Guest.set(name, sent)
			p.keepIfDifferent(name, target, made)
		default:
			p.agree(name, made, sent)
		}
	}
}

// keepIfDifferent settles a path that both sides changed, now that the guest's file is aside.
func (p *pass) keepIfDifferent(name, aside string, made stamp) {
	p.overrule(name)
	p.pushes = append(p.pushes, name)
	ours, theirs := sha256.New(), sha256.New()
	err := errors.Join(p.tree.read(name, p.host[name], ours), p.tree.read(aside, made, theirs))
	if err == nil && slices.Equal(ours.Sum(nil), theirs.Sum(nil)) && p.tree.replace(aside, made, stamp{}, nil) == nil {
		return
	}
	p.pushes = append(p.pushes, aside)
	p.host[aside] = made
	p.notes[name] = Note{Path: name, Text: "was changed on the host too, and is now as it is there; your version is " + path.Base(aside)}
}

func (p *pass) push() {
	if len(p.pushes) == 0 {
		return
	}
	inOrder(p.pushes, p.host)
	p.wire.putNumber(opPush)
	p.wire.putNumber(int64(len(p.pushes)))
	sent := make([]stamp, len(p.pushes))
	for i, name := range p.pushes {
		p.wire.putText(name)
		p.wire.putStamp(p.Guest[name])
		p.wire.putNumber(int64(p.host[name].Kind))
		if p.host[name].Kind == nothing { // or hidden, so it must not be looked at
			p.wire.putStamp(stamp{})
			p.wire.end(nil)
			continue
		}
		sent[i] = p.tree.send(p.wire, name)
	}
	p.wire.flush()
	for i, name := range p.pushes {
		made, err := p.wire.stamp(), p.wire.fault()
		switch {
		case p.wire.err != nil:
			return
		case err != nil:
			p.failed(name, err, "could not be copied from the host")
		default:
			p.agree(name, sent[i], made)
		}
	}
}

func (p *pass) agree(name string, host, guest stamp) {
	p.Guest.set(name, guest)
	if p.Agreed[name] = (pair{host, guest}); host.Kind == nothing && guest.Kind == nothing {
		delete(p.Agreed, name)
	}
}

func (p *pass) failed(name string, err error, what string) {
	// Errors from the guest are only text.
	switch text := err.Error(); {
	case text == errMoved.Error():
		p.again = true
	case strings.HasSuffix(text, syscall.ENOTEMPTY.Error()) && min(p.host[name].Kind, p.Guest[name].Kind) == nothing:
		delete(p.Agreed, name) // so the folder counts as new, and comes back
		p.again = true
	default:
		p.notes[name] = Note{Path: name, Text: what + ": " + text[:min(len(text), 200)], Lasting: true}
	}
}

func (p *pass) told() (notes []Note) {
	for _, name := range slices.Sorted(maps.Keys(p.notes)) {
		notes = append(notes, p.notes[name])
	}
	return notes
}
