package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

const crowdSize = 500

// crowd sets many sessions to the same work at once, each followed by a client.
func crowd(ctx context.Context, r *rig) ([]figure, error) {
	if err := r.start(ctx); err != nil {
		return nil, err
	}
	sessions := make([]*conversation, crowdSize)
	for i := range sessions {
		var err error
		if sessions[i], err = r.create(ctx); err != nil {
			return nil, err
		}
	}
	began := time.Now()
	clients, working := errgroup.WithContext(ctx)
	for _, c := range sessions {
		clients.Go(func() error { return r.turn(working, c, work+c.id, "") })
	}
	if err := clients.Wait(); err != nil {
		return nil, err
	}

	var finishes, steps []time.Duration
	for _, c := range sessions {
		if ran, _ := os.ReadFile(filepath.Join(c.dir, "steps")); bytes.Count(ran, []byte("\n")) != workSteps {
			return nil, fmt.Errorf("a session did not run its %d commands, but left %q", workSteps, ran)
		}
		last := began
		for _, a := range r.model.seen(work + c.id) {
			steps, last = append(steps, a.at.Sub(last)), a.at
		}
		finishes = append(finishes, last.Sub(began))
	}
	slowest := slices.Max(finishes).Seconds()
	peak, err := r.megabytes("VmHWM")
	return []figure{
		{"crowd: slowest session", " s", slowest, 0},
		{"crowd: slowest session to the median", "x", slowest / median(finishes).Seconds(), 2},
		{"crowd: median step", " s", median(steps).Seconds(), 0},
		{"crowd: longest step", " s", slices.Max(steps).Seconds(), 0},
		{"crowd: peak resident", " MB", peak, 0},
	}, err
}
