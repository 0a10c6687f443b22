package worker

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"path"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/model"
)

const (
	// maxLineBytes holds an event with a large image. The rest of a longer line is dropped.
	maxLineBytes = 16 << 20
	// homes is where, below a computer's home folder, workers keep their conversations.
	homes = ".cache/dogged/workers"
)

// run is one process of a worker.
type run struct {
	machine Machine
	program *program // nil for a command
	lobby   *lobby
	logins  []login
	process computer.Process

	lines      chan line
	ended      chan struct{}
	out, err   lineWriter
	stream     stream
	complaints string   // the end of its standard error
	hidden     []string // its own keys and tokens

	calls   int
	waiting *request // for the result of its latest call
}

func (m Machine) start(ctx context.Context, j Job) (_ *run, err error) {
	r := &run{machine: m, lines: make(chan line), ended: make(chan struct{})}
	r.program, _ = programOf(j.Endpoint)
	r.out, r.err = lineWriter{run: r}, lineWriter{run: r, complaint: true}
	r.stream = stream{
		run: strings.ToLower(rand.Text()[:10]), thread: j.Thread.ID, meter: meter{before: j.Thread.Counted},
		seen: map[string]bool{}, open: map[string]bool{},
		mask: func(text string) string {
			for _, value := range r.hidden {
				text = strings.ReplaceAll(text, value, "[the worker's login]")
			}
			return j.Mask(text)
		},
	}
	if r.lobby, err = openLobby(ctx, j.Computer, j.served()); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			r.end()
		}
	}()
	prompt, err := j.prompt(r.saveImage)
	if err != nil {
		return nil, err
	}
	var cmd computer.Command
	if r.program == nil {
		cmd, err = r.ofCommand(j, prompt)
	} else {
		cmd, err = r.ofProgram(j)
	}
	if err != nil {
		return nil, err
	}
	cmd.Output, cmd.Dialogue = &r.out, &computer.Dialogue{Input: strings.NewReader(prompt), Errors: &r.err}
	r.process, err = j.Computer.Start(ctx, cmd)
	return r, err
}

func (r *run) saveImage(image model.Image) (string, error) {
	name := rand.Text() + "." + path.Base(image.MediaType)
	return path.Join(r.lobby.folder, name), r.lobby.put(name, image.Data)
}

func (r *run) ofCommand(j Job, prompt string) (computer.Command, error) {
	r.stream.call(commandStep, "worker", []byte(encode(object{"command": j.Endpoint.Command})))
	return computer.Command{Script: j.Endpoint.Command, Env: []string{
		"DOGGED_PROMPT_FILE=" + path.Join(r.lobby.folder, "prompt.md"), "DOGGED_MCP=" + r.lobby.connect()[1], RoleVariable + "=" + string(j.Role),
	}}, r.lobby.put("prompt.md", []byte(prompt))
}

func (r *run) ofProgram(j Job) (cmd computer.Command, err error) {
	p, m := r.program, r.machine
	file, err := m.locate(p)
	if err != nil {
		return cmd, err
	}
	s := start{
		resume: j.Thread.ID, access: j.Access, isolated: j.Isolated, impartial: j.impartial(),
		budget: j.Budget.USD(), server: r.lobby.connect(), folder: r.lobby.folder,
	}
	_, s.model = programOf(j.Endpoint)
	if j.Isolated || p.ownHome {
		// A home of its own keeps sessions that work at once from withdrawing each other's login.
		if s.home = path.Join(r.lobby.home, homes, j.Session+"-"+p.name); j.Access == Answers {
			s.home += "-aside"
		}
		if err := r.carry(j.Computer, &s); err != nil {
			return cmd, fmt.Errorf("cannot carry its login and settings into the computer: %w", err)
		}
	}
	r.hidden = m.credentials(p)
	l := p.launch(s)
	for name, content := range l.files {
		err = errors.Join(err, j.Computer.WriteFile(name, strings.NewReader(content), 0o600))
	}

	// Its model would read the secrets unmasked.
	withheld := slices.DeleteFunc(slices.Clone(j.Secrets), func(name string) bool { return slices.Contains(slices.Concat(p.variables, p.keys), name) })
	// A computer with a system of its own may have its own copy, and is otherwise shown only what the link leads to.
	cmd.Script = fmt.Sprintf(`unset %s; for program in %s; do command -v "$program" >/dev/null && break; done; exec "$program" %s`,
		quote(append(withheld, "CLAUDECODE")...), quote(file, p.name, resolved(file)), quote(l.args...))
	cmd.Env = slices.Concat(m.environment(p), l.env, []string{RoleVariable + "=" + string(j.Role)})
	return cmd, err
}

func quote(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = computer.Quote(word)
	}
	return strings.Join(quoted, " ")
}

// hear takes a line that the worker has printed.
func (r *run) hear(j Job, l line) {
	switch {
	case l.complaint:
		if r.complaints += string(l.text); len(r.complaints) > 4*wordsRoom {
			masked := r.stream.mask(r.complaints)
			r.complaints = masked[max(0, len(masked)-wordsRoom):]
		}
		if r.program != nil && r.program.complain != nil {
			r.program.complain(&r.stream, strings.TrimSpace(string(l.text)))
		}
	case r.program != nil:
		r.program.read(&r.stream, l.text)
	default:
		r.stream.sayMore(string(l.text))
		j.Show(r.stream.show(string(l.text), stepRoom) + "\n")
	}
}

// syncLogins is done from time to time, since other sessions may share them.
func (r *run) syncLogins() {
	for _, l := range r.logins {
		_ = l.sync() // the end of the run tries again, and reports
	}
	if r.program != nil {
		r.hidden = slices.Compact(slices.Sorted(slices.Values(append(r.hidden, r.machine.credentials(r.program)...))))
	}
}

// end ends the worker and all that it started. It may be called more than once.
func (r *run) end() {
	select {
	case <-r.ended:
		return
	default:
		close(r.ended)
	}
	if r.process != nil {
		r.process.End()
	}
	r.syncLogins()
	for _, l := range r.logins {
		if err := l.withdraw(); err != nil {
			slog.Warn("cannot save a worker's login; it is tried again when the session goes on", "file", l.outside, "error", err)
		}
	}
	r.lobby.close()
}

// programEnded says how a program that has exited failed, if it did.
func (r *run) programEnded(j Job, status int) *model.Error {
	s := &r.stream
	if s.finished && (status == 0 || !r.program.endsUnannounced) {
		return nil
	}
	message := cmp.Or(s.failure, s.show(lastLines(r.complaints, 6), failureRoom), fmt.Sprint("it exited with status ", status, " and gave no reply"))
	switch fault := faultOf(message); {
	case !s.resets.IsZero():
		return r.failure(j, model.Quota, message)
	case fault == model.Rejected && s.failure == "" && (status == 128+9 || status == 128+15): // killed, as for want of memory
		return r.failure(j, model.Transient, message)
	case status == 126 || status == 127:
		return r.failure(j, model.Rejected, message+"; the computer cannot run it. For a container or VM, "+r.program.howToInstall())
	default:
		return r.failure(j, fault, message)
	}
}

func (r *run) failure(j Job, fault model.Fault, message string) *model.Error {
	err := &model.Error{Fault: fault, Message: "the worker: " + message}
	if p := r.program; p != nil {
		if err.Message = p.name + ": " + message; fault == model.BadKey {
			err.Message += "\nOutside Dogged, " + p.logIn + "; then resume"
		}
	}
	if fault == model.Quota {
		err.RetryAfter = untilReset(message, r.stream.resets, j.Now())
	}
	return err
}

// line is one that a worker has printed. One without text only shows that it is alive.
type line struct {
	text      []byte
	complaint bool
}

// lineWriter hands whole lines to whoever waits for the run, and holds the worker up meanwhile.
type lineWriter struct {
	run       *run
	complaint bool
	partial   []byte
}

func (w *lineWriter) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		l := line{complaint: w.complaint}
		w.partial = append(w.partial, piece[:min(len(piece), maxLineBytes-len(w.partial))]...)
		if piece[len(piece)-1] == '\n' {
			l = w.take()
		}
		select {
		case w.run.lines <- l:
		case <-w.run.ended:
		}
	}
	return len(p), nil
}

func (w *lineWriter) take() line {
	l := line{text: w.partial, complaint: w.complaint}
	w.partial = nil
	return l
}
