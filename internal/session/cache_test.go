package session_test

import (
	"fmt"
	"strings"
	"time"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/session"
)

// withCache gives a model Anthropic's cache, at its usual prices unless reads are to be dear.
func withCache(m *model.Endpoint, o map[string]string) {
	kind, ok := o["cache"]
	if !ok {
		return
	}
	m.Cache = model.Caching{Short: 5 * time.Minute, Long: time.Hour, Minimum: 1024, Prewarm: kind != "no_prewarm"}
	m.Price = &model.Price{Input: 1, Output: 5, CacheRead: 0.1, CacheWrite: 1.25, CacheWriteLong: 2}
	if kind == "dear" {
		m.Price.CacheRead = 0.5
	}
}

// playCache does a step that is about the cache, and reports whether it was one.
func (s *sim) playCache(by event.Person, verb, rest string) (played bool, err error) {
	switch verb {
	case "serve":
		err = s.command(by, session.Host{})
	case "types":
		err = s.command(by, session.Typing{Now: s.now})
	case "paste": // so many bytes
		err = s.command(by, session.Say{Text: strings.Repeat("x", number(rest))})
	case "settings":
		err = s.command(by, session.SetSettings{Settings: settingsNamed(s.state.Settings, rest)})
	case "idle": // for a while, in which no driver comes
		pause, _ := time.ParseDuration(rest)
		s.now = s.now.Add(pause)
	case "reads":
		s.read(s.settle().(session.CallModel), rest)
	default:
		return false, nil
	}
	return true, err
}

func settingsNamed(settings event.Settings, name string) event.Settings {
	settings.Model.Name = name
	return settings
}

// read answers a call that finds "all" that it expects in the cache, or so many
// tokens, or "uncounted". Options follow.
func (s *sim) read(call session.CallModel, line string) {
	started := s.state.Started(call, s.now)
	s.append(started)
	amount, _, _ := strings.Cut(line, " ")
	o := options(line)
	reply := model.Reply{
		Stop: model.Finished, Usage: model.Usage{Input: call.Input, Cached: number(amount)},
		Differs: model.Section(o["differs"]), Diagnosis: o["diagnosis"],
	}
	if amount == "all" {
		reply.Usage.Cached = started.Expected
	}
	if amount != "uncounted" {
		reply.Usage.Written = call.Input - reply.Usage.Cached
	}
	_, reply.Receipt.Shortened = o["shortened"]
	if name := o["call"]; name != "" {
		reply.Message = &model.Message{Role: model.Assistant, Parts: []model.Part{
			{Kind: model.CallPart, Call: &model.Call{ID: fmt.Sprint("c", s.state.Seq), Name: name}},
		}}
	}
	missed := s.state.Missed(reply)
	s.append(call.Ended(reply, time.Second))
	s.append(missed...)
}

// describeCache shows calls only in the scenarios that are about the cache.
func (s *sim) describeCache(body event.Body) string {
	if s.state.Settings.Model.Cache == (model.Caching{}) {
		return ""
	}
	switch b := body.(type) {
	case event.CallStarted:
		return fmt.Sprintf("%s call: expects %d, asks for %v, reserves %v", b.Purpose, b.Expected, b.Lifetime, b.Reserved.USD)
	case event.CacheMissed:
		return strings.TrimSpace(fmt.Sprintf("MISS of %d after %v: %s %s", b.Tokens, b.Gap, b.Cause, b.Diagnosis))
	case event.WarmUpSkipped:
		return "no warm-up: " + b.Reason
	default:
		return ""
	}
}
