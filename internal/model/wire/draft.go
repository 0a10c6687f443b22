package wire

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/plainjson"
)

// bytesPerToken estimates output that no report covers. It errs toward more tokens.
const bytesPerToken = 3

// Draft is a reply while it arrives.
type Draft struct {
	Blocks []*Block
	Stop   model.Stop
	// ID is the service's name for the reply, and Diagnosis its reason for a cache miss.
	ID, Diagnosis string

	onDelta    func(model.Delta)
	reported   model.Usage
	unreported int // bytes of output since the last report
}

// Block is a part while it arrives.
type Block struct {
	Kind model.PartKind
	// Text is the text, the reasoning or the call's arguments.
	Text     strings.Builder
	ID, Name string // of a call
	// Native is stored with the part as JSON, unless it is nil.
	Native any
	// Partial marks a call that may lack its end.
	Partial bool
}

// Add appends an empty block.
func (d *Draft) Add(kind model.PartKind) *Block {
	b := &Block{Kind: kind}
	d.Blocks = append(d.Blocks, b)
	return b
}

// Write extends a block with a piece that has just arrived.
func (d *Draft) Write(b *Block, piece string) {
	b.Text.WriteString(piece)
	d.Note(b.Kind, piece)
}

// Note counts and shows a piece of output without keeping it.
func (d *Draft) Note(kind model.PartKind, piece string) {
	d.unreported += len(piece)
	if d.onDelta != nil && piece != "" && kind != model.CallPart {
		d.onDelta(model.Delta{Text: piece, Reasoning: kind == model.ReasoningPart})
	}
}

// Report records the service's count of the whole call so far. Counts that cannot
// be true are corrected, so that no cost comes out negative.
func (d *Draft) Report(u model.Usage) {
	u.Input, u.Output = max(0, u.Input), max(0, u.Output)
	u.Cached = min(max(0, u.Cached), u.Input)
	u.Written = min(max(0, u.Written), u.Input-u.Cached)
	u.WrittenLong = min(max(0, u.WrittenLong), u.Written)
	if u.Output > d.reported.Output {
		d.unreported = 0
	}
	d.reported = u
}

func (d *Draft) usage(req *model.Request) model.Usage {
	estimate := (d.unreported + bytesPerToken - 1) / bytesPerToken
	u := d.reported
	if req.Long && u.WrittenLong == 0 { // not every service says which lifetime it wrote
		u.WrittenLong = u.Written
	}
	u.Output += min(estimate, max(0, req.MaxOutput-u.Output))
	return u
}

// reply keeps what is safe to run and to replay.
func (d *Draft) reply(req *model.Request, author string) model.Reply {
	m := &model.Message{Role: model.Assistant, Model: author}
	for _, b := range d.Blocks {
		if !d.keeps(b) {
			continue
		}
		p := b.part()
		if p.Call != nil && (p.Call.ID == "" || usesID(p.Call.ID, m) || usesID(p.Call.ID, req.Messages...)) {
			p.Call.ID = "call_" + rand.Text()
		}
		m.Parts = append(m.Parts, p)
	}
	for len(m.Parts) > 0 && m.Parts[len(m.Parts)-1].Kind == model.ReasoningPart {
		m.Parts = m.Parts[:len(m.Parts)-1]
	}
	if len(m.Parts) == 0 {
		m = nil
	}
	return model.Reply{Message: m, Stop: d.Stop, Usage: d.usage(req)}
}

func (d *Draft) keeps(b *Block) bool {
	text := b.Text.String()
	switch b.Kind {
	case model.CallPart:
		wanted := d.Stop == model.Finished || d.Stop == model.Truncated && isObject(text)
		return wanted && !b.Partial && b.Name != ""
	case model.TextPart:
		return !isBlank(text)
	default:
		return !isBlank(text) || b.Native != nil
	}
}

func (b *Block) part() model.Part {
	p := model.Part{Kind: b.Kind}
	if b.Native != nil {
		p.Native, _ = plainjson.Marshal(b.Native) // it was decoded from JSON
	}
	switch text := b.Text.String(); {
	case b.Kind != model.CallPart:
		p.Text = text
	case isBlank(text):
		p.Call = &model.Call{ID: b.ID, Name: b.Name, Args: "{}"}
	default:
		p.Call = &model.Call{ID: b.ID, Name: b.Name, Args: text}
	}
	return p
}

func usesID(id string, messages ...*model.Message) bool {
	return slices.ContainsFunc(messages, func(m *model.Message) bool {
		return m.Role == model.Assistant &&
			slices.ContainsFunc(m.Parts, func(p model.Part) bool { return p.Call != nil && p.Call.ID == id })
	})
}

// ErrCut is the end of a stream that had not sent its terminal event.
var ErrCut = errors.New("the reply broke off before its end")

// Decode reads one event. A field of an unexpected type is skipped like an unknown
// one, since new kinds of event reuse old names.
func Decode(data []byte, event any) error {
	if isBlank(string(data)) {
		return nil
	}
	err := json.Unmarshal(data, event)
	if _, mistyped := errors.AsType[*json.UnmarshalTypeError](err); err != nil && !mistyped {
		return fmt.Errorf("the reply holds a damaged event: %w", err)
	}
	return nil
}
