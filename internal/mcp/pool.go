package mcp

import (
	"context"
	"errors"
	"sync"
	"time"
)

// keptIdle is how long a connection, and the program behind it, outlives its last use.
const keptIdle = 5 * time.Minute

var errStopped = errors.New("it was stopped")

// A pool opens each server once, however many ask at once. The zero pool is ready for use.
type pool struct {
	mu      sync.Mutex
	current map[string]*slot // by key; the ones to hand out
	running map[*slot]bool   // those too, and the ones that are on their way out
}

// A slot is one life of a connection, from its opening to its end.
type slot struct {
	pool *pool
	key  string
	end  context.CancelCauseFunc

	opened chan struct{} // closed once conn or err is set
	conn   *connection
	err    error
	closed chan struct{}

	// The pool's lock guards these.
	holders int
	idle    *time.Timer
}

// hold returns the slot of a key, and starts to open it if there is none. The opening
// goes on whether or not anyone waits. The caller must release the slot.
func (p *pool) hold(key string, open func(context.Context) (*connection, error)) *slot {
	p.mu.Lock()
	defer p.mu.Unlock()
	s := p.current[key]
	if s == nil || s.dead() {
		life, end := context.WithCancelCause(context.Background())
		s = &slot{pool: p, key: key, end: end, opened: make(chan struct{}), closed: make(chan struct{})}
		if p.current == nil {
			p.current, p.running = map[string]*slot{}, map[*slot]bool{}
		}
		p.current[key], p.running[s] = s, true
		go s.run(life, open)
	}
	if s.holders++; s.idle != nil {
		s.idle.Stop()
	}
	return s
}

func (s *slot) run(life context.Context, open func(context.Context) (*connection, error)) {
	defer close(s.closed)
	s.conn, s.err = open(life)
	close(s.opened)
	if s.err == nil {
		select {
		case <-life.Done():
		case <-s.conn.lost:
		}
		s.conn.close()
	}
	s.retire()
	s.pool.mu.Lock()
	defer s.pool.mu.Unlock()
	delete(s.pool.running, s)
}

func (s *slot) dead() bool { return isClosed(s.opened) && (s.err != nil || isClosed(s.conn.lost)) }

func (s *slot) await(ctx context.Context) (*connection, error) {
	select {
	case <-s.opened:
		return s.conn, s.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func (s *slot) release() {
	s.pool.mu.Lock()
	defer s.pool.mu.Unlock()
	if s.holders--; s.holders > 0 {
		return
	}
	if s.pool.current[s.key] != s {
		s.end(errStopped)
		return
	}
	s.idle = time.AfterFunc(keptIdle, s.retire)
}

// retire hands the slot out no more, and ends it once its holders have finished.
func (s *slot) retire() {
	s.pool.mu.Lock()
	defer s.pool.mu.Unlock()
	if s.pool.current[s.key] == s {
		delete(s.pool.current, s.key)
	}
	if s.idle != nil {
		s.idle.Stop()
	}
	if s.holders == 0 {
		s.end(errStopped)
	}
}

// retire makes the next use of a key open it anew, unless it is being opened now.
func (p *pool) retire(key string) {
	p.mu.Lock()
	s := p.current[key]
	p.mu.Unlock()
	if s != nil && isClosed(s.opened) {
		s.retire()
	}
}

// closeAll ends every connection, held or not, and waits. The pool can still be used.
func (p *pool) closeAll() {
	p.mu.Lock()
	var ending []*slot
	for s := range p.running {
		s.end(errStopped)
		ending = append(ending, s)
	}
	clear(p.current)
	p.mu.Unlock()
	for _, s := range ending {
		<-s.closed
	}
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
