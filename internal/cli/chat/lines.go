package chat

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/term"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/event"
)

// lineChat is the chat for pipes and dumb terminals.
type lineChat struct {
	*transcript
	svc     api.Service
	opts    Options
	watcher *watcher
	in      *bufio.Reader
	typed   bool // by a person, who sees the output before writing a line

	card     event.Card // the one whose options were printed last
	options  []option
	awaiting *option // the next line is its text
}

// input is a line, or the error that ends them.
type input struct {
	line string
	err  error
}

func runLines(ctx context.Context, svc api.Service, session api.Session, opts Options) error {
	c := &lineChat{svc: svc, opts: opts, in: bufio.NewReader(opts.In)}
	if fd, ok := terminal(opts.In); ok {
		c.typed = true
		if state, err := term.GetState(fd); err == nil {
			defer term.Restore(fd, state) //nolint:errcheck // the chat may end while a secret is read with no echo
		}
	}
	c.open(ctx, session)
	if m, ok := opts.first(); ok {
		if err := c.send(ctx, m); err != nil {
			return err
		}
	}
	err := c.converse(ctx)
	if errors.Is(err, errPlanDecided) {
		return nil
	}
	return err
}

var errPlanDecided = errors.New("the plan is decided")

func (c *lineChat) open(ctx context.Context, session api.Session) {
	c.transcript = newTranscript(pen{}, session)
	c.watcher = watch(ctx, c.svc, session.ID, c.seen)
}

func (c *lineChat) converse(ctx context.Context) error {
	for {
		if err := c.printUntil(ctx, c.current); err != nil {
			return err
		}
		line, err := c.read(ctx)
		if errors.Is(err, io.EOF) {
			return c.printUntil(ctx, c.resting)
		}
		// A script cannot see a card coming, so its lines take turns with the agent.
		if err == nil && !c.typed && !c.isUrgent(line) {
			err = c.printUntil(ctx, c.resting)
		}
		if err != nil {
			return err
		}
		if err := c.obey(ctx, line); err != nil {
			if !c.typed {
				return err // the lines that follow were written for another outcome
			}
			c.say(c.problem(err.Error()))
		}
	}
}

// isUrgent reports whether a script's line is a command that can go ahead of the work.
func (c *lineChat) isUrgent(line string) bool {
	for _, prefix := range []string{"/stop", "/goal "} {
		if strings.HasPrefix(strings.ToLower(line), prefix) {
			return true
		}
	}
	return false
}

func (c *lineChat) resting() bool {
	status := c.session.Status
	return c.current() && status != api.Working && (status != api.Waiting || !c.retrying)
}

// read prints news until a line arrives.
func (c *lineChat) read(ctx context.Context) (string, error) {
	arrived := make(chan input, 1)
	hidden := c.typed && c.awaiting != nil && c.card.Kind == event.SecretCard
	go func() { arrived <- c.readLine(hidden) }()
	for {
		select {
		case in := <-arrived:
			return in.line, in.err
		case n := <-c.watcher.news:
			if err := c.print(ctx, n); err != nil {
				return "", err
			}
		}
	}
}

func (c *lineChat) readLine(hidden bool) input {
	if fd, _ := terminal(c.opts.In); hidden {
		value, err := term.ReadPassword(fd)
		return input{string(value), err}
	}
	line, err := c.in.ReadString('\n')
	if line != "" {
		err = nil
	}
	return input{strings.TrimRight(line, "\r\n"), err}
}

func (c *lineChat) printUntil(ctx context.Context, done func() bool) error {
	err := c.print(ctx, news{})
	for err == nil && !done() {
		err = c.print(ctx, <-c.watcher.news)
	}
	return err
}

func (c *lineChat) print(ctx context.Context, n news) error {
	if err := errors.Join(ctx.Err(), n.err); err != nil {
		return err
	}
	c.add(n)
	if card, _ := c.pending(); card.ID != c.card.ID && c.current() {
		c.offer(card, optionsFor(card))
	}
	for _, line := range c.take() {
		if _, err := fmt.Fprintln(c.opts.Out, line); err != nil {
			return err
		}
	}
	if c.opts.UntilPlanDecided && c.planDecided {
		return errPlanDecided
	}
	return nil
}

// offer says how the next line answers a card, if there is one.
func (c *lineChat) offer(card event.Card, options []option) {
	c.card, c.options, c.awaiting = card, options, nil
	switch {
	case card.ID == "":
	case card.Kind == event.SecretCard && c.typed:
		c.step("Press Enter and then type the value, which is not shown; n declines.")
	case card.Kind == event.SecretCard:
		c.step("The next line is the value; n declines.")
	default:
		for i, o := range options {
			c.step(fmt.Sprintf("%d. %s", i+1, oneLine(o.label)))
		}
		c.step(howToAnswer(card, options))
	}
}

func howToAnswer(card event.Card, options []option) string {
	switch {
	case len(options) == 0:
		return "The next line is your answer."
	case card.Kind == event.QuestionCard:
		return "Answer with a number, or in your own words."
	default:
		return "Answer with a number, y or n."
	}
}

// obey acts on a line.
func (c *lineChat) obey(ctx context.Context, line string) error {
	text := strings.TrimSpace(line)
	if c.awaiting != nil {
		answer := c.awaiting.answer
		if answer.Text, c.awaiting = line, nil; text == "" {
			c.offer(c.card, c.options)
			return nil
		}
		return c.answer(ctx, answer)
	}
	if c.card.Kind == event.SecretCard {
		return c.giveSecret(ctx, line)
	}
	if verb, rest, _ := strings.Cut(text, " "); verb == ":save" || verb == ":edit" || verb == ":withdraw" {
		return c.perform(ctx, verb, rest)
	}
	if o, ok := pick(c.card, c.options, text); ok && c.card.ID != "" && len(mentioned(text)) == 0 {
		return c.choose(ctx, o)
	}
	if text == "" {
		return nil
	}
	m, err := compose(newID(), text)
	if err != nil {
		return err
	}
	return c.send(ctx, m)
}

// giveSecret never takes line for a message or a command, which would be logged.
func (c *lineChat) giveSecret(ctx context.Context, line string) error {
	switch strings.ToLower(line) {
	case "":
		return c.choose(ctx, c.options[0])
	case "n", "no":
		return c.answer(ctx, api.Answer{Decision: event.Decline})
	default:
		return c.answer(ctx, api.Answer{Decision: event.Approve, Text: line})
	}
}

func (c *lineChat) choose(ctx context.Context, o option) error {
	switch {
	case o.asks != "":
		c.awaiting = &o
		c.step(c.paint(plain, o.asks+" (one line)"))
	case o.answer.Decision == "":
		c.offer(c.card, optionsFor(c.card))
	default:
		return c.answer(ctx, o.answer)
	}
	return nil
}

func (c *lineChat) answer(ctx context.Context, a api.Answer) error {
	err := c.svc.Answer(ctx, c.session.ID, c.card.ID, a)
	if mayReplace(a, err) {
		c.say(c.problem(err.Error()))
		c.offer(c.card, replaceOptions)
		return nil
	}
	return c.refresh(ctx, err)
}

func (c *lineChat) send(ctx context.Context, m api.Message) error {
	receipt, err := c.svc.Send(ctx, c.session.ID, m)
	if err := c.refresh(ctx, err); err != nil {
		return err
	}
	if err := c.printUntil(ctx, c.current); err != nil {
		return err
	}
	if receipt.Compose != "" {
		c.say(c.words(plain, "To change it, send this line with your edits:\n"+receipt.Compose))
	}
	if receipt.Session == "" {
		return nil
	}
	session, err := c.svc.Get(ctx, receipt.Session)
	if err == nil {
		c.watcher.stop()
		c.open(ctx, session)
	}
	return err
}

// perform does what the terminal chat has keys for.
func (c *lineChat) perform(ctx context.Context, verb, text string) error {
	if verb == ":save" {
		if len(c.unsaved) == 0 {
			return errNothingToSave
		}
		card := c.unsaved[len(c.unsaved)-1]
		name, err := save(ctx, c.svc, c.session.ID, card)
		if err == nil {
			c.saved(card, name)
		}
		return err
	}
	if len(c.session.Queue) == 0 {
		return errors.New("no message is queued")
	}
	id := c.session.Queue[len(c.session.Queue)-1].ID
	if verb == ":edit" {
		return c.refresh(ctx, c.svc.EditMessage(ctx, c.session.ID, id, text))
	}
	return c.refresh(ctx, c.svc.Withdraw(ctx, c.session.ID, id))
}

// refresh reads the status after a request that ended in err. The one from
// before it would say that there is nothing to wait for.
func (c *lineChat) refresh(ctx context.Context, err error) error {
	if err != nil {
		return err
	}
	session, err := c.svc.Get(ctx, c.session.ID)
	if err == nil {
		c.add(news{session: &session})
	}
	return err
}
