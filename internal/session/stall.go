package session

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/dogged/dogged/internal/model"
)

// The counts at which a goal is blocked as stalled. The model is warned first.
const (
	MaxRepeats     = 5 // identical calls and results in a row
	MaxQuietRounds = 3 // rounds that change neither files nor check output
	MaxSameRounds  = 8 // rounds in which a failing check prints the same

	warnAtRepeats = 3
)

// Repeats counts identical tool calls with identical results.
type Repeats struct {
	Name     string
	Key      string
	Count    int
	WarnedAt int
}

func (r *Repeats) count(call model.Call, fingerprint string) {
	if fingerprint == "" {
		return
	}
	sum := sha256.Sum256([]byte(call.Name + "\x00" + call.Args + "\x00" + fingerprint))
	if key := hex.EncodeToString(sum[:8]); key != r.Key {
		*r = Repeats{Name: call.Name, Key: key}
	}
	r.Count++
}

func (r *Repeats) needsWarning() bool { return r.Count >= warnAtRepeats && r.WarnedAt == 0 }

// stalled is true only of a repeat that came after the warning.
func (r *Repeats) stalled() bool {
	return r.Count >= MaxRepeats && r.WarnedAt > 0 && r.Count > r.WarnedAt
}

// QuietRounds counts the latest rounds that changed neither files nor check output.
func (g *Goal) QuietRounds() int {
	if !g.Round.Counts || g.Round.ChangedFiles || slices.ContainsFunc(g.Checks, Check.printsAnew) {
		return 0
	}
	return g.Round.QuietBefore + 1
}

// Stuck returns the failing check that has printed the same for the most rounds.
func (g *Goal) Stuck() (command string, rounds int) {
	for _, c := range g.Checks {
		if n := c.sameRounds(g.Round.Counts); n > rounds {
			command, rounds = c.Command, n
		}
	}
	return command, rounds
}

func (c Check) printsAnew() bool { return c.Last == nil || c.Last.Fingerprint != c.PrintedBefore }

func (c Check) sameRounds(roundCounts bool) int {
	switch {
	case !roundCounts || c.Last == nil || c.Last.Passed:
		return 0
	case c.printsAnew():
		return 1
	default:
		return c.SameBefore + 1
	}
}

func (c *Check) startRound(lastCounts bool) {
	c.SameBefore = c.sameRounds(lastCounts)
	if c.Last != nil {
		c.PrintedBefore, c.ValueBefore = c.Last.Fingerprint, nil
		if c.Last.Reading != nil {
			c.ValueBefore = new(c.Last.Reading.Value)
		}
	}
}

// stall is the reason to start no further round, if there is one.
func (g *Goal) stall() string {
	if g.Restart.Reason != "" {
		return ""
	}
	if n := g.QuietRounds(); n >= MaxQuietRounds {
		return fmt.Sprintf("stalled: %d rounds changed neither files nor check output", n)
	}
	if command, n := g.Stuck(); n >= MaxSameRounds {
		return fmt.Sprintf("stalled: `%s` failed in the same way for %d rounds", command, n)
	}
	return ""
}
