// Command model serves the scripted model to the page's tests, which are not in Go.
//
// It prints its address, and asks the URL in its argument for each reply. When
// its input ends it reports the caller's mistakes, and fails if there were any.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"strings"

	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/modeltest"
)

// part is a piece of a reply: text, a call, a stream that never ends, or a cache that is lost first.
type part struct {
	Say   string
	Call  string
	Args  map[string]any
	Hang  bool
	Evict bool
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: model URL")
	}
	newConversations := modeltest.AllowRestart(func(r *modeltest.Request) bool { return r.Replies() == 0 })
	var server *modeltest.Server
	server, err := modeltest.Listen(script(os.Args[1], func() { server.Evict() }), newConversations, modeltest.Window(2_000_000))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(server.URL(model.Chat))
	_, err = io.Copy(io.Discard, os.Stdin)
	server.Close()
	if err := errors.Join(append(server.Problems(), err)...); err != nil {
		log.Fatal(err)
	}
}

func script(url string, evict func()) modeltest.Script {
	return func(r *modeltest.Request) (reply modeltest.Reply) {
		if isCritic := strings.HasPrefix(r.Last(), "What the person said"); len(r.Tools) == 0 && !isCritic {
			return modeltest.Say("Notes by the model.") // a hand-off
		}
		parts, err := ask(url, r.Last())
		if err != nil {
			return modeltest.Unexpected("no reply to %.300q: %v", r.Last(), err)
		}
		for _, p := range parts {
			switch {
			case p.Evict:
				evict()
			case p.Hang:
				reply = reply.And(modeltest.Hang())
			case p.Call != "":
				reply = reply.And(modeltest.Call(p.Call, p.Args))
			default:
				reply = reply.And(modeltest.Say(p.Say))
			}
		}
		return reply
	}
}

func ask(url, told string) (parts []part, err error) {
	request, err := http.NewRequestWithContext(context.Background(), http.MethodPost, url, bytes.NewBufferString(told))
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	err = json.NewDecoder(response.Body).Decode(&parts)
	return parts, errors.Join(err, response.Body.Close())
}
