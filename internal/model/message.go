package model

import "encoding/json"

// Role says who wrote a message.
type Role string

// The roles. Tool results and the runtime's own words are User messages.
const (
	User      Role = "user"
	Assistant Role = "assistant"
)

// Message is one item of a conversation. It never changes once it has been
// sent, so a Client may remember its encoding by pointer.
//
// Messages of one role may follow each other. The results that answer an
// assistant message's calls come directly after it, in any order.
type Message struct {
	Role  Role   `json:"role"`
	Parts []Part `json:"parts"`
	// Model is the Endpoint.ID that wrote an assistant message. Native data is
	// replayed only to that model.
	Model string `json:"model,omitempty"`
}

// PartKind says which field of a Part is set.
type PartKind string

// The kinds of part.
const (
	TextPart      PartKind = "text"
	ReasoningPart PartKind = "reasoning"
	ImagePart     PartKind = "image"
	CallPart      PartKind = "call"
	ResultPart    PartKind = "result"
	// NativePart is a block that only its service understands.
	NativePart PartKind = "native"
)

// Part is one block of a message.
type Part struct {
	Kind   PartKind `json:"kind"`
	Text   string   `json:"text,omitempty"` // of a TextPart, or what a ReasoningPart shows
	Image  *Image   `json:"image,omitempty"`
	Call   *Call    `json:"call,omitempty"`
	Result *Result  `json:"result,omitempty"`
	// Native is what the service wants back unchanged with this part, such as a
	// signature. Only the Client that wrote it reads it.
	Native json.RawMessage `json:"native,omitempty"`
}

// Call is a tool call that was received whole.
type Call struct {
	// ID is not empty, and is unique within the conversation.
	ID   string `json:"id"`
	Name string `json:"name"`
	// Args is the text that the model wrote. It may not be valid JSON.
	Args string `json:"args"`
}

// Result answers a Call.
type Result struct {
	CallID string  `json:"call_id"`
	Text   string  `json:"text"`
	Images []Image `json:"images,omitempty"`
	Failed bool    `json:"failed,omitempty"`
}

// Image is a picture in a format and size that every service accepts.
type Image struct {
	MediaType string `json:"media_type"`
	Width     int    `json:"width"`
	Height    int    `json:"height"`
	// Blob names the stored copy of Data, which is too large for the log.
	Blob string `json:"blob,omitempty"`
	Size int    `json:"size,omitempty"` // of the stored copy
	Data []byte `json:"-"`
}

// Tokens bounds what the image adds to a prompt: a token for each patch of 28
// pixels square, and no less than services that bill by tile charge.
func (i Image) Tokens() int {
	const patch, smallest = 28, 1200
	return max(smallest, ((i.Width+patch-1)/patch)*((i.Height+patch-1)/patch))
}

// Say returns a user message of text followed by images.
func Say(text string, images ...Image) *Message {
	m := &Message{Role: User, Parts: []Part{{Kind: TextPart, Text: text}}}
	for i := range images {
		m.Parts = append(m.Parts, Part{Kind: ImagePart, Image: &images[i]})
	}
	return m
}

// Text joins the message's text parts.
func (m *Message) Text() string {
	var text string
	for _, p := range m.Parts {
		if p.Kind != TextPart {
			continue
		}
		if text != "" {
			text += "\n\n"
		}
		text += p.Text
	}
	return text
}

// Calls lists the message's tool calls in order.
func (m *Message) Calls() []Call {
	var calls []Call
	for _, p := range m.Parts {
		if p.Kind == CallPart {
			calls = append(calls, *p.Call)
		}
	}
	return calls
}
