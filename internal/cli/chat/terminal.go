package chat

import (
	"cmp"
	"context"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/event"
)

// screen is the chat in a terminal. The transcript goes to the scrollback, and only
// the foot is redrawn: the activity, the pending card, the composer and the status.
type screen struct {
	*transcript
	ctx     context.Context // Bubble Tea has no way to pass it to Update
	svc     api.Service
	opts    Options
	watcher *watcher
	offline bool

	composer composer
	history  history
	menu     menu
	form     *form // has borrowed the composer
	choice   choice

	outbox  outbox
	unsent  api.Message // its id is used again if its text is
	printer printer

	toldOfTyping time.Time

	drawn   drawn
	height  int
	ticking bool
	leaving bool
	err     error // why the chat ended, unless the person left
}

// choice is where the answering of a card stands.
type choice struct {
	card     event.Card // zero if none is pending
	options  []option
	selected int // -1 at first, so that a stray Enter decides nothing
}

type (
	// heard is news from a watcher, which may have been replaced since.
	heard struct {
		from *watcher
		news
	}
	tick struct{}
)

func runTerminal(ctx context.Context, svc api.Service, session api.Session, opts Options) error {
	s := newScreen(ctx, svc, session, opts)
	_, err := tea.NewProgram(s, tea.WithContext(ctx), tea.WithInput(opts.In), tea.WithOutput(opts.Out), tea.WithoutSignalHandler()).Run()
	return cmp.Or(ctx.Err(), s.err, err)
}

func newScreen(ctx context.Context, svc api.Service, session api.Session, opts Options) *screen {
	s := &screen{ctx: ctx, svc: svc, opts: opts, composer: newComposer()}
	s.open(pen{width: 80}, session)
	if m, ok := opts.first(); ok {
		s.send(m, func(err error) { s.err, s.leaving = err, true })
	}
	s.outbox.add(func() sequel {
		commands, _ := svc.Commands(ctx) // without them, only completion is lost
		return func() { s.menu.commands = commands }
	})
	return s
}

// open moves to a session. The caller must listen to the new watcher.
func (s *screen) open(p pen, session api.Session) {
	s.transcript = newTranscript(p, session)
	s.lines = append([]string{
		p.paint(bold, "Dogged") + p.paint(faint, " · "+session.Model+" · session "+session.ID),
		p.paint(faint, session.Dir),
	}, s.lines...)
	s.watcher = watch(s.ctx, s.svc, session.ID, s.seen)
}

// Init waits for the terminal's size, since nothing printed can be wrapped again.
func (s *screen) Init() tea.Cmd { return nil }

func (s *screen) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmds []tea.Cmd
	watching, sized := s.watcher, s.height > 0
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		s.width, s.height = cmp.Or(msg.Width, 80), cmp.Or(msg.Height, 24)
		s.composer.resize(s.width, s.height)
	case tea.ColorProfileMsg:
		s.printer.profile = msg.Profile
	case tea.KeyPressMsg:
		before := s.composer.text()
		cmds = append(cmds, s.press(msg), s.tellOfTyping(before))
	case tea.PasteMsg:
		before := s.composer.text()
		s.paste(msg.Content)
		cmds = append(cmds, s.tellOfTyping(before))
	case heard:
		if msg.from == s.watcher {
			cmds = append(cmds, s.hear(msg.news), s.listen())
		}
	case answered:
		s.outbox.busy = false
		msg.sequel()
	case sequel:
		msg()
	case printed:
		s.printer.busy = false
	case tick:
		s.ticking = false
	}
	if s.height == 0 {
		return s, nil
	}
	if !sized || s.watcher != watching {
		cmds = append(cmds, s.listen())
	}
	return s, tea.Batch(append(cmds, s.outbox.next(), s.print(), s.animate(), s.leave())...)
}

func (s *screen) listen() tea.Cmd {
	w := s.watcher
	return func() tea.Msg {
		if n, open := <-w.news; open {
			return heard{w, n}
		}
		return nil
	}
}

func (s *screen) hear(n news) tea.Cmd {
	for _, item := range n.items {
		if item.Event != nil && item.Event.Seq <= s.opened {
			s.history.replay(item.Event.Body)
		}
	}
	s.add(n)
	s.offline = n.offline
	if n.err != nil || s.planDecided && s.opts.UntilPlanDecided {
		s.err, s.leaving = n.err, true
	}
	if card := s.pending(); card.ID != s.choice.card.ID {
		s.offer(card)
	}
	if !s.asked {
		return nil
	}
	s.asked = false
	return tea.Raw("\a")
}

// offer moves on to a pending card, or to none.
func (s *screen) offer(card event.Card) {
	if s.form != nil && s.form.card != "" {
		s.closeForm()
	}
	s.choice = choice{card: card, selected: -1}
	if card.ID != "" {
		s.choice.options = optionsFor(card)
	}
	// A secret that is pasted at once must not land in the composer.
	if card.Kind == event.SecretCard && s.form == nil && s.composer.text() == "" {
		s.choose(s.choice.options[0])
	}
}

func (s *screen) print() tea.Cmd {
	s.printer.backlog = append(s.printer.backlog, s.take()...)
	if s.printer.busy || len(s.printer.backlog) == 0 {
		return nil
	}
	foot, _ := s.foot()
	return s.printer.next(s.width, s.height-len(foot))
}

// animate keeps the spinner turning, and notices a slow request. An idle chat has no timer.
func (s *screen) animate() tea.Cmd {
	if s.ticking || s.session.Status != api.Working && !s.outbox.busy {
		return nil
	}
	s.ticking = true
	return tea.Tick(spinEvery, func(time.Time) tea.Msg { return tick{} })
}

// leave quits once all that was sent is acknowledged, and all that was drawn is printed.
func (s *screen) leave() tea.Cmd {
	if s.gone() {
		return tea.Quit
	}
	return nil
}

func (s *screen) gone() bool { return s.leaving && !s.outbox.busy && !s.printer.busy }
