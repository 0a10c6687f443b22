// Package prompt writes everything that the runtime says to a model, and folds
// a log into the history that is sent.
//
// What it writes is logged as sent and replayed verbatim, so a change of wording
// here never disturbs a stored session.
package prompt

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/dogged/dogged/internal/output"
)

var (
	//go:embed agent.md
	agentSystem string
	//go:embed judge.md
	judgeSystem string
)

// Guide is a project's own instructions for agents, such as an AGENTS.md.
type Guide struct {
	Path string
	Text string
}

// Place is where a session works.
type Place struct {
	Dir, System, Date    string
	Isolated, Unattended bool
	Secrets              []string // names
	Guides               []Guide
}

// AgentSystem is an agent's system prompt. The guides together get at most room bytes.
func AgentSystem(p Place, room int) string { return system(agentSystem, p, room) }

func system(role string, p Place, room int) string {
	var w writer
	w.para("%s", role)
	w.para("The workspace is %s, on %s. This session began on %s.", p.Dir, p.System, p.Date)
	if p.Isolated {
		w.para("Commands run isolated. They reach package registries, and other hosts after allow_host. /tmp may be emptied between calls, and $HOME is kept.")
	}
	if len(p.Secrets) > 0 {
		w.para("Commands can use these secrets, which you never see: $%s.", strings.Join(p.Secrets, ", $"))
	}
	if p.Unattended {
		w.para("Nobody will answer a question or approve anything.")
	}
	for _, guide := range p.Guides {
		w.para("The project's instructions, from %s:", guide.Path)
		w.block("instructions", output.Clip(guide.Text, room/len(p.Guides)))
	}
	return w.String()
}

// JudgeSystem is a judge's system prompt. It has no guides, which the agent could have written.
func JudgeSystem(dir string) string {
	return fmt.Sprintf("%s\nThe workspace is %s.", judgeSystem, dir)
}

// writer builds a message from paragraphs.
type writer struct{ b strings.Builder }

func (w *writer) para(format string, args ...any) {
	if w.b.Len() > 0 {
		w.b.WriteString("\n\n")
	}
	w.b.WriteString(strings.TrimSpace(fmt.Sprintf(format, args...)))
}

// block sets text apart in a tag that the text cannot close.
func (w *writer) block(tag, text string) {
	text = strings.ReplaceAll(strings.Trim(text, "\n"), "</"+tag+">", "<\\/"+tag+">")
	fmt.Fprintf(&w.b, "\n<%s>\n%s\n</%s>", tag, text, tag)
}

// list writes a heading and its items, or nothing if there are none.
func (w *writer) list(heading string, items []string) {
	if len(items) > 0 {
		w.para("%s\n- %s", heading, strings.Join(items, "\n- "))
	}
}

// String is valid UTF-8, so that it reads back from the log as it was sent.
func (w *writer) String() string { return strings.ToValidUTF8(w.b.String(), "\uFFFD") }
