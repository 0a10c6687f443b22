// Package card holds the tools with which the agent reaches people.
package card

import (
	"context"
	_ "embed" // for the descriptions
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/tool"
	"github.com/dogged/dogged/internal/tool/typed"
	"github.com/dogged/dogged/internal/vault"
)

const (
	maxChoices       = 9 // so that one key picks one
	maxReactionBytes = 32
	maxFileBytes     = 32 << 20
)

// Sent is the result of a card that needs no answer.
const Sent = "Sent. Anything more that the person should read needs a card too."

const awaited = "Sent. The answer will come as a message."

var (
	//go:embed card.md
	cardDescription string
	//go:embed plan.md
	planDescription string
	//go:embed draft.md
	draftDescription string
)

type cardArgs struct {
	Kind    string   `json:"kind" enum:"text,reaction,question,approval,draft,secret,payment,file"`
	Text    string   `json:"text" doc:"Markdown, or a reaction's emoji"`
	Urgency string   `json:"urgency,omitempty" enum:"now,digest,log" doc:"of the alert, if they are away"`
	Choices []string `json:"choices,omitempty"`
	Draft   string   `json:"draft,omitempty"`
	Name    string   `json:"name,omitempty" doc:"of a secret"`
	Amount  string   `json:"amount,omitempty"`
	Payee   string   `json:"payee,omitempty"`
	URL     string   `json:"url,omitempty" doc:"the payment service's page"`
	Path    string   `json:"path,omitempty"`
}

// FileRequest asks the engine to store Data and send it with Card.
type FileRequest struct {
	Card event.Card
	Name string
	Data []byte
}

// Tool is send_to_user. It changes nothing itself, so it is allowed in plan mode.
func Tool(c computer.Files) tool.Tool {
	return typed.New("send_to_user", cardDescription, tool.Read, func(_ context.Context, _ tool.Call, args cardArgs) (tool.Result, error) {
		card, err := args.card()
		switch {
		case err != nil:
			return tool.Result{}, err
		case card.Kind == event.FileCard:
			data, err := readFile(c, args.Path)
			return tool.Result{Text: Sent, Request: FileRequest{Card: card, Name: path.Base(args.Path), Data: data}}, err
		case card.Kind.NeedsAnswer():
			return tool.Result{Text: awaited, Request: session.SendCard{Card: card}}, nil
		default:
			return tool.Result{Text: Sent, Request: session.SendCard{Card: card}}, nil
		}
	})
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }

func (a cardArgs) card() (event.Card, error) {
	card := event.Card{Kind: event.CardKind(a.Kind), Text: strings.TrimSpace(a.Text), Urgency: event.Urgency(a.Urgency)}
	if card.Text == "" && card.Kind != event.FileCard {
		return card, errors.New(`"text" is empty`)
	}
	if !slices.Contains([]event.Urgency{"", event.AtOnce, event.InDigest, event.LogOnly}, card.Urgency) {
		return card, errors.New(`"urgency" is now, digest or log`)
	}
	var err error
	switch card.Kind {
	case event.ReactionCard:
		if len(card.Text) > maxReactionBytes {
			err = errors.New("a reaction is one emoji; send words as text")
		}
	case event.QuestionCard:
		if card.Choices = a.Choices; len(a.Choices) > maxChoices || slices.ContainsFunc(a.Choices, blank) {
			err = fmt.Errorf("give at most %d choices, none of them empty", maxChoices)
		}
	case event.DraftCard:
		if card.Draft = a.Draft; blank(a.Draft) {
			err = errors.New(`put the draft itself in "draft", and say in "text" where it will go`)
		}
	case event.SecretCard:
		card.Secret, err = a.Name, vault.CheckName(a.Name)
	case event.PaymentCard:
		card.Payment, err = a.payment()
	}
	return card, err
}

func (a cardArgs) payment() (*event.Payment, error) {
	if blank(a.Amount) || blank(a.Payee) {
		return nil, errors.New(`a payment needs "amount", with its currency, and "payee"`)
	}
	// Credentials in a link are a way to disguise its host.
	link, err := url.Parse(a.URL)
	if err != nil || link.Scheme != "https" || link.Hostname() == "" || link.User != nil {
		return nil, errors.New(`"url" must be the https address of the payment service's own page; never ask for card details`)
	}
	return &event.Payment{Amount: a.Amount, Payee: a.Payee, URL: link.String()}, nil
}

func readFile(c computer.Files, name string) ([]byte, error) {
	if name == "" {
		return nil, errors.New(`a file card needs "path"`)
	}
	file, err := c.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if len(data) > maxFileBytes {
		return nil, fmt.Errorf("%s is over 32 MB; tell the person its path instead", name)
	}
	return data, err
}

// DraftRequest asks the engine to pipe an approved draft into a command.
type DraftRequest struct {
	Card    string `json:"card" doc:"the id that came with the approval"`
	Command string `json:"command"`
}

// ShellCommands has one, which is reviewed like any other: approving a text does not say where it may go.
func (r DraftRequest) ShellCommands() []string { return []string{r.Command} }

// SendDraft is the tool that keeps the model from retyping what was approved. The engine writes its result.
func SendDraft() tool.Tool {
	return typed.New("send_draft", draftDescription, tool.Once, func(_ context.Context, _ tool.Call, args DraftRequest) (tool.Result, error) {
		return tool.Result{Request: args}, nil
	})
}
