package view

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/report"
)

// streamTail is how much of a streaming reply is kept to show.
const streamTail = 400

var spinner = []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")

// live is the status at the foot of a terminal.
type live struct {
	step  string
	since time.Time
	drawn []string

	mu     sync.Mutex
	stream string
}

// note keeps track of the step that is under way.
func (l *live) note(e event.Event) {
	switch b := e.Body.(type) {
	case event.CallStarted:
		l.step = map[event.Purpose]string{
			event.Work: "thinking", event.Summary: "compacting", event.Digest: "compacting", event.HandOff: "writing a hand-off",
			event.Opinion: "weighing the goal", event.Critique: "a critic is reading the plan",
			event.Review: "reviewing a command", event.WarmUp: "warming the cache",
		}[b.Purpose]
	case event.ToolStarted:
		l.step = b.Call.Name + " " + subject(b.Call)
	case event.Worked:
		if l.step = "thinking"; b.Call != nil {
			l.step = b.Call.Name + " " + subject(*b.Call)
		}
	case event.CheckStarted:
		l.step = "checking " + b.Check.Command
	case event.SetupStarted:
		l.step = "setting up: " + b.Command
	case event.HooksStarted:
		l.step = "running hooks"
	case event.JudgeStarted:
		l.step = "judging"
	case event.CallEnded, event.CallFailed, event.ToolEnded, event.CheckEnded, event.SetupRan, event.HooksEnded, event.JudgeEnded:
		l.step = "working"
		l.mu.Lock()
		defer l.mu.Unlock()
		l.stream = ""
	default:
		return
	}
	l.since = e.Time
}

// Stream takes a piece of the reply that is arriving.
func (f *Feed) Stream(delta model.Delta) {
	f.live.mu.Lock()
	defer f.live.mu.Unlock()
	text := f.live.stream + delta.Text
	f.live.stream = text[max(0, len(text)-streamTail):]
}

// Draw brings the live status up to date. It does nothing on a pipe.
func (f *Feed) Draw(now time.Time) {
	if f.size == nil || f.state.Goal == nil {
		return
	}
	width, height := f.size()
	r := report.Of(&f.state, now, true)
	lines := []string{"", f.stepLine(r, now, width)}
	for _, c := range r.Checks[:min(len(r.Checks), max(0, height/2-3))] {
		lines = append(lines, f.checkMark(c)+" "+oneLine(checkLine(c), width-3))
	}
	lines = append(lines, f.meter(r)+" "+f.paint(faint, r.Spend()))
	for i, line := range lines {
		// A line that wrapped could not be erased.
		lines[i] = ansi.Truncate(line, width-1, "…")
	}
	if text := strings.Join(lines, "\n"); text != strings.Join(f.live.drawn, "\n") {
		_, _ = io.WriteString(f.out, f.erasure()+text+"\n")
		f.live.drawn = lines
	}
}

func (f *Feed) stepLine(r report.Result, now time.Time, width int) string {
	round := "Before the work"
	if r.Rounds > 0 {
		round = fmt.Sprintf("Round %d of %d", r.Rounds, r.Limits.Rounds)
	}
	if r.State == event.Waits {
		return f.paint(yellow, "◷ ") + f.paint(bold, round) + " · waiting " + report.Duration(max(0, r.Until.Sub(now)).Round(time.Second))
	}
	line := f.paint(cyan, string(spinner[int(now.UnixMilli()/100)%len(spinner)])+" ") + f.paint(bold, round) + " · " + oneLine(f.live.step, width/2)
	if took := now.Sub(f.live.since); took >= time.Second && !f.live.since.IsZero() {
		line += f.paint(faint, " "+report.Duration(took.Truncate(time.Second)))
	}
	f.live.mu.Lock()
	defer f.live.mu.Unlock()
	words, room := oneLine(strings.ToValidUTF8(f.live.stream, ""), streamTail), width-ansi.StringWidth(line)-4
	return line + "  " + f.paint(faint, ansi.TruncateLeft(words, ansi.StringWidth(words)-room, ""))
}

// meter shows the share that is used of the limit nearest its end.
func (f *Feed) meter(r report.Result) string {
	const cells = 12
	share := func(used, limit float64) float64 {
		if limit == 0 {
			return 0
		}
		return min(1, used/limit)
	}
	used := int(cells * max(
		share(r.USD.USD(), r.Limits.USD.USD()),
		share(float64(r.Tokens.Input+r.Tokens.Output), float64(r.Limits.Tokens)),
		share(r.Seconds, r.Limits.Seconds),
	))
	return f.paint(cyan, strings.Repeat("█", used)) + f.paint(faint, strings.Repeat("░", cells-used))
}

// erasure returns the codes that remove the live status.
func (f *Feed) erasure() string {
	rows := len(f.live.drawn)
	if f.live.drawn = nil; rows == 0 {
		return ""
	}
	return "\r" + ansi.CursorUp(rows) + ansi.EraseScreenBelow
}

func (f *Feed) erase() {
	if codes := f.erasure(); codes != "" {
		_, _ = io.WriteString(f.out, codes)
	}
}

// Close removes the live status.
func (f *Feed) Close() { f.erase() }
