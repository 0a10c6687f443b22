package mcp

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func TestAConnectionEndsOnceItHasBeenIdle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var p pool
		open := func(context.Context) (*connection, error) { return &connection{lost: make(chan struct{})}, nil }
		first := p.hold("key", open)
		first.release()
		time.Sleep(keptIdle - time.Second)
		again := p.hold("key", open)
		time.Sleep(2 * keptIdle)
		if again != first || isClosed(first.closed) {
			t.Fatal("a connection in use was ended")
		}
		again.release()
		time.Sleep(keptIdle)
		if synctest.Wait(); !isClosed(first.closed) || len(p.current)+len(p.running) > 0 {
			t.Error("an idle connection was kept")
		}
	})
}
