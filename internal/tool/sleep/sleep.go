// Package sleep is the tool with which the agent waits, durably and for free.
package sleep

import (
	"cmp"
	"context"
	_ "embed" // for the description
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"time"

	"github.com/dogged/dogged/internal/config"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/tool"
	"github.com/dogged/dogged/internal/tool/typed"
)

//go:embed sleep.md
var description string

// webhookWait ends a sleep on a webhook that has come too early, or never does.
const webhookWait = 24 * time.Hour

type args struct {
	For     string `json:"for,omitempty" doc:"such as 90s, 2h or 3d"`
	Until   string `json:"until,omitempty" doc:"an RFC 3339 time"`
	Process string `json:"process,omitempty" doc:"a background process's id"`
	File    string `json:"file,omitempty" doc:"a file or folder, which need not exist yet"`
	Webhook string `json:"webhook,omitempty" doc:"a webhook's name"`
}

// Files is the part of a computer that a sleep looks at.
type Files interface {
	Stat(name string) (fs.FileInfo, error)
	ReadDir(name string) ([]fs.DirEntry, error)
}

// Tool returns the sleep tool.
func Tool(c Files, now func() time.Time) tool.Tool {
	return typed.New("sleep", description, tool.Read, func(_ context.Context, _ tool.Call, a args) (tool.Result, error) {
		until, err := a.deadline(now())
		if err != nil {
			return tool.Result{}, err
		}
		wait := event.Waiting{For: event.ForTime, Until: until, Reason: "asleep until " + until.Format(time.RFC3339)}
		switch {
		case a.Process != "" && a.File != "", a.Webhook != "" && a.Process+a.File != "":
			return tool.Result{}, errors.New("wait for one of a process, a file and a webhook")
		case a.Webhook != "":
			wait.For, wait.Subject, wait.Reason = event.ForWebhook, a.Webhook, "asleep until the webhook "+a.Webhook+" comes"
			wait.Until = cmp.Or(until, now().Add(webhookWait))
		case a.Process != "":
			wait.For, wait.Subject, wait.Reason = event.ForProcess, a.Process, "asleep until process "+a.Process+" exits"
		case a.File != "":
			wait.For, wait.Subject, wait.Reason = event.ForFile, a.File, "asleep until "+a.File+" changes"
			wait.Stamp = Stamp(c, a.File)
		case until.IsZero():
			return tool.Result{}, errors.New(`say what to wait for: "for", "until", "process", "file" or "webhook"`)
		}
		return tool.Result{Text: "You are " + wait.Reason + ".", Request: session.Sleep(wait)}, nil
	})
}

func (a args) deadline(now time.Time) (time.Time, error) {
	switch {
	case a.For != "" && a.Until != "":
		return time.Time{}, errors.New(`give "for" or "until", not both`)
	case a.For != "":
		d, err := config.Duration(a.For)
		return now.Add(d), err
	case a.Until == "":
		return time.Time{}, nil
	}
	until, err := time.Parse(time.RFC3339, a.Until)
	if err != nil || !until.After(now) {
		return until, fmt.Errorf(`"until" must be a time after now, which is %s`, now.Format(time.RFC3339))
	}
	return until, nil
}

// Stamp differs whenever a file has changed, or anything directly inside a folder.
func Stamp(c Files, name string) string {
	info, err := c.Stat(name)
	if err != nil {
		return "absent"
	}
	hash := fnv.New64a()
	fmt.Fprint(hash, info.Size(), info.ModTime().UnixNano(), info.Mode())
	if info.IsDir() {
		entries, _ := c.ReadDir(name) // one that cannot be read has only its own times to go by
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil {
				fmt.Fprint(hash, entry.Name(), info.Size(), info.ModTime().UnixNano())
			}
		}
	}
	return fmt.Sprintf("%x", hash.Sum64())
}
