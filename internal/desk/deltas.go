package desk

import (
	"sync"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/model"
)

// maxDraft is how many bytes of a reply's text, and of its reasoning, are streamed.
const maxDraft = 1 << 20

// draft is a reply so far.
type draft struct{ reasoning, text []byte }

// deltas keeps each reply while it arrives, so that a reader may come late or be slow.
type deltas struct {
	mu     sync.Mutex
	drafts map[string]*draft        // by session
	taps   map[string]map[*tap]bool // by session
}

// publish adds to a session's draft, or drops it on the empty delta that ends a call.
func (d *deltas) publish(id string, delta model.Delta) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if delta.Text == "" {
		delete(d.drafts, id)
	} else {
		d.add(id, delta)
	}
	for t := range d.taps[id] {
		t.wake()
	}
}

func (d *deltas) add(id string, delta model.Delta) {
	if d.drafts == nil {
		d.drafts = map[string]*draft{}
	}
	if d.drafts[id] == nil {
		d.drafts[id] = &draft{}
	}
	part := &d.drafts[id].text
	if delta.Reasoning {
		part = &d.drafts[id].reasoning
	}
	if len(*part) < maxDraft {
		*part = append(*part, delta.Text...)
	}
}

// tap reads the drafts of some sessions. When it is ready, call mark, then send
// the events so far, then take: pieces then fall between their call's start and end.
type tap struct {
	ready  chan struct{}
	deltas *deltas
	places map[string]*place // by session
}

// place is how much of a draft has been read.
type place struct {
	draft           *draft
	reasoning, text int
}

func (d *deltas) subscribe(ids ...string) *tap {
	t := &tap{ready: make(chan struct{}, 1), deltas: d, places: map[string]*place{}}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.taps == nil {
		d.taps = map[string]map[*tap]bool{}
	}
	for _, id := range ids {
		if d.taps[id] == nil {
			d.taps[id] = map[*tap]bool{}
		}
		d.taps[id][t], t.places[id] = true, &place{}
	}
	t.wake()
	return t
}

func (t *tap) close() {
	d := t.deltas
	d.mu.Lock()
	defer d.mu.Unlock()
	for id := range t.places {
		if delete(d.taps[id], t); len(d.taps[id]) == 0 {
			delete(d.taps, id)
		}
	}
}

func (t *tap) wake() {
	select {
	case t.ready <- struct{}{}:
	default:
	}
}

// mark moves on to the drafts that are open now, and returns the sessions that have a new one.
func (t *tap) mark() (begun []string) {
	t.deltas.mu.Lock()
	defer t.deltas.mu.Unlock()
	for id, at := range t.places {
		if open := t.deltas.drafts[id]; open != at.draft {
			if *at = (place{draft: open}); open != nil {
				begun = append(begun, id)
			}
		}
	}
	return begun
}

// take returns what is unread of the marked drafts that are still open.
func (t *tap) take() (pieces []api.DeltaFrame) {
	t.deltas.mu.Lock()
	defer t.deltas.mu.Unlock()
	for id, at := range t.places {
		open := t.deltas.drafts[id]
		if open == nil || open != at.draft {
			continue
		}
		if rest := open.reasoning[at.reasoning:]; len(rest) > 0 {
			pieces = append(pieces, api.DeltaFrame{Session: id, Text: string(rest), Offset: at.reasoning, Reasoning: true})
		}
		if rest := open.text[at.text:]; len(rest) > 0 {
			pieces = append(pieces, api.DeltaFrame{Session: id, Text: string(rest), Offset: at.text})
		}
		at.reasoning, at.text = len(open.reasoning), len(open.text)
	}
	return pieces
}
