package session

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
)

// A hook is not a person. All that its answer can do is here: refuse a call, add
// words to the history, or keep a turn from ending.

const (
	// MaxHolds is how often stop hooks may keep one turn going.
	MaxHolds = 8
	// MaxHookTime bounds the hooks of one occasion.
	MaxHookTime = time.Hour
)

const hookCut = "This call was not run, because a hook that had to see it first was cut off. Make it again if it is still wanted."

// RunHooks runs the hooks of an occasion: HooksStarted, then the events of Heed.
type RunHooks struct {
	On     event.Occasion
	Call   model.Call
	Result model.Result // of the call, after it
	Time   time.Duration
}

func (RunHooks) action() {}

// Hooks is what the rules know of hooks. Which ones there are is the engine's to know.
type Hooks struct {
	Running *event.HooksStarted
	Owed    RunHooks // for what has just ended, unless On is empty
	Passed  bool     // the first pending call has been through its hooks
	Stopped bool     // and so has the end of the turn
	Holds   int      // in this turn, since a person last spoke
	Unsaid  []string // what the model is still to be told
}

// applyToHooks needs the turn as it was before the event.
func (s *State) applyToHooks(e event.Event) {
	h := &s.Hooks
	if e.Source == event.Owner && h.Owed.On == event.OnGoalEnd {
		h.Owed = RunHooks{} // a hook that is added later does not hear old news
	}
	switch b := e.Body.(type) {
	case event.HooksStarted:
		h.Running, h.Owed = &b, RunHooks{}
	case event.HooksEnded:
		s.hearHooks(b)
	case event.ToolStarted, event.CallStarted:
		h.Owed, h.Stopped = RunHooks{}, false
	case event.ToolEnded:
		h.Passed = false
		if p := s.Turn.Pending[s.Turn.find(b.Result.CallID)]; p.Running != "" && b.Fingerprint != "" {
			h.Owed = RunHooks{On: event.AfterTool, Call: p.Call, Result: model.Result{Text: b.Result.Text, Failed: b.Result.Failed}}
		}
	case event.Delivered, event.RoundStarted, event.RunStarted:
		h.Holds, h.Stopped = 0, false
	case event.GoalStopped:
		h.Owed = RunHooks{On: event.OnGoalEnd}
	case event.Told:
		if b.Notice == event.Hooked {
			h.Unsaid = nil
		}
	}
}

func (s *State) hearHooks(b event.HooksEnded) {
	h := &s.Hooks
	if h.Running = nil; b.On == event.OnGoalEnd {
		return
	}
	h.Passed, h.Stopped = b.On == event.BeforeTool, b.On == event.OnStop
	if s.ForGoal() {
		s.Goal.Spend.Took += b.Took
	}
	if b.Held {
		h.Holds, s.Turn.Done = h.Holds+1, false
	}
	for _, run := range b.Runs {
		s.Trust.Exposed = s.Trust.Exposed || run.Said != "" // it may repeat any file
		isDenial := b.On == event.BeforeTool && run.Blocks  // which is the call's result
		if run.Said != "" && !isDenial && (b.On != event.OnStop || b.Held) {
			h.Unsaid = append(h.Unsaid, run.Said)
		}
	}
}

// Occasions lists, in order, those whose hooks come before next, which is what Next has just said.
func (s *State) Occasions(next Action) (all []RunHooks) {
	switch next.(type) {
	case Recover, Snapshot:
		return nil
	}
	owed := s.Hooks.Owed
	if owed.On == event.OnGoalEnd && s.Role == event.Agent {
		all = append(all, RunHooks{On: event.OnGoalEnd, Time: MaxHookTime})
	}
	if s.judging() || s.Turn == nil || s.Turn.Abandoned || s.turnHalted() || s.timeLeft() <= 0 {
		return all
	}
	limit := min(s.timeLeft(), MaxHookTime)
	if owed.On == event.AfterTool && !s.Unwatched() {
		owed.Time = limit
		all = append(all, owed)
	}
	if tools, ok := next.(RunTools); ok && !s.Hooks.Passed {
		all = append(all, RunHooks{On: event.BeforeTool, Call: tools.Calls[0], Time: limit})
	}
	if s.Role == event.Agent && !s.Hooks.Stopped && s.endsByChoice(next) {
		all = append(all, RunHooks{On: event.OnStop, Time: limit})
	}
	return all
}

// endsByChoice reports whether next ends the turn because the model has no more to do.
func (s *State) endsByChoice(next Action) bool {
	r, _ := next.(Record)
	return s.Turn.Done && !s.Turn.Refused && (!s.Turn.ForGoal || s.Goal.Ending == nil) &&
		slices.Contains(r.Events, event.Body(event.TurnEnded{}))
}

// Heed returns what follows from the answers of the hooks that are running.
func (s *State) Heed(runs []event.HookRun, took time.Duration) []event.Body {
	ended := event.HooksEnded{On: s.Hooks.Running.On, Runs: runs, Took: took}
	var reasons []string
	for _, run := range runs {
		if run.Blocks {
			reasons = append(reasons, cmp.Or(run.Said, "no reason was given"))
		}
	}
	cut := slices.ContainsFunc(runs, func(run event.HookRun) bool { return run.Cut })
	switch {
	case ended.On == event.BeforeTool && reasons != nil:
		text := "This was not run. It was denied by a hook: " + strings.Join(reasons, "\n") + "\nDo not try the same by other means."
		denied := unanswered(s.Turn.Pending[0].Call, text)
		denied.Fingerprint = "denied" // so a model that insists is stopped as one that repeats itself
		return []event.Body{ended, denied}
	case ended.On == event.BeforeTool && cut:
		return []event.Body{ended, unanswered(s.Turn.Pending[0].Call, hookCut)}
	case ended.On == event.OnStop && reasons != nil:
		ended.Overruled = s.whyNotHold()
		ended.Held = ended.Overruled == ""
	}
	return []event.Body{ended}
}

func (s *State) whyNotHold() string {
	switch {
	case s.Hooks.Holds >= MaxHolds:
		return fmt.Sprintf("hooks have kept it going %d times, which is the most", MaxHolds)
	case s.Turn.Calls >= MaxCalls:
		return fmt.Sprintf("it has made %d model calls, which is the most", MaxCalls)
	case s.Cards.Blocking() != nil:
		return "the agent waits for a person"
	default:
		return ""
	}
}

// lostHooks closes the hooks that a crash left open. They are not run again.
func (s *State) lostHooks() []event.Body {
	if s.Hooks.Running == nil {
		return nil
	}
	var runs []event.HookRun
	for _, hook := range s.Hooks.Running.Hooks {
		runs = append(runs, event.HookRun{Hook: hook, Cut: true, Failure: "lost in a crash"})
	}
	return s.Heed(runs, 0)
}
