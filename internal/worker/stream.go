package worker

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/output"
)

// How many bytes are kept of what a worker prints.
const (
	wordsRoom   = 64 << 10
	stepRoom    = 4000 // for a result of its own tools, and for each of their arguments
	idRoom      = 200
	failureRoom = 1000
)

// stream is what one run of a program has printed so far, whatever its format.
type stream struct {
	run  string              // sets the ids of its steps apart from those of other runs
	mask func(string) string // applied to all text that leaves the stream

	thread string
	words  string // the latest, which are the reply unless more follows
	steps  []event.Worked
	meter  meter

	finished bool      // it has said that all went well
	failure  string    // or what did not
	resets   time.Time // of a quota that is used up, if it has said so
	stuck    bool      // it has failed, and will not exit

	seen map[string]bool
	open map[string]bool // calls that were shown, and have no result
}

// decode fills in what it can. A field of another type than expected must not hide the rest.
func decode(data []byte, into any) { _ = json.Unmarshal(data, into) }

// identify ignores a name that could be taken for a flag when it is handed back.
func (s *stream) identify(thread string) {
	if thread != "" && thread[0] != '-' && len(thread) <= idRoom && !strings.ContainsRune(thread, 0) {
		s.thread = thread
	}
}

// first reports whether an id is new.
func (s *stream) first(id string) bool {
	seen := s.seen[id]
	s.seen[id] = true
	return !seen
}

func (s *stream) say(text string) {
	s.flushWords()
	s.sayMore(text)
}

// sayMore keeps both ends of words that are too long.
func (s *stream) sayMore(text string) {
	if s.words += text; len(s.words) > 4*wordsRoom {
		s.words = output.Clip(s.mask(s.words), 2*wordsRoom)
	}
}

func (s *stream) takeWords() string {
	words := s.show(s.words, wordsRoom)
	s.words = ""
	return words
}

func (s *stream) flushWords() {
	if words := s.takeWords(); words != "" {
		s.steps = append(s.steps, event.Worked{Text: words})
	}
}

// call leaves out Dogged's own tools, which are logged as they are run.
func (s *stream) call(id, tool string, input []byte) {
	if strings.HasPrefix(strings.TrimLeft(strings.TrimPrefix(tool, "mcp"), "_"), serverName+"_") || !s.first(id) {
		return
	}
	var args object
	decode(input, &args)
	shown := map[string]string{}
	for key, value := range args {
		text, ok := value.(string)
		if !ok {
			text = encode(value)
		}
		if key == "file_path" || key == "filePath" {
			key = "path"
		}
		shown[s.show(key, idRoom)] = s.show(text, stepRoom)
	}
	s.flushWords()
	s.open[id] = true
	s.steps = append(s.steps, event.Worked{Call: &model.Call{ID: s.stepID(id), Name: s.show(tool, idRoom), Args: encode(shown)}})
}

func (s *stream) result(id, text string, failed bool) {
	if s.open[id] {
		delete(s.open, id)
		s.steps = append(s.steps, event.Worked{Result: &model.Result{CallID: s.stepID(id), Text: s.show(text, stepRoom), Failed: failed}})
	}
}

func (s *stream) stepID(id string) string { return s.run + "-" + s.show(id, idRoom) }

func (s *stream) finish() { s.finished, s.failure = true, "" }

func (s *stream) fail(message string) { s.finished, s.failure = false, s.show(message, failureRoom) }

// show masks before it clips, which could split a secret, and after it cleans, which could join one.
func (s *stream) show(text string, room int) string {
	return strings.TrimSpace(output.Clip(s.mask(output.Clean(text)), room))
}
