package provider_test

import (
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/dogged/dogged/internal/model"
)

// BenchmarkStep times a call whose history has grown by a call and its result. The
// time includes loopback HTTP and the server's reading of the whole request.
func BenchmarkStep(b *testing.B) {
	const steps = 50 // after which the history starts over, off the clock
	for _, w := range []model.Wire{model.Messages, model.Responses, model.Chat} {
		for _, length := range []int{10, 1000} {
			b.Run(fmt.Sprintf("%s/%d", w, length), func(b *testing.B) {
				client := serve(b, modelOn[w], func(rw http.ResponseWriter, r *http.Request) {
					_, _ = io.Copy(io.Discard, r.Body)
					_, _ = io.WriteString(rw, sayOK[w])
				})
				history := longHistory(modelOn[w], length/2+steps)
				req := request()
				b.ReportAllocs()
				for i := 0; b.Loop(); i++ {
					if i%steps == 0 {
						b.StopTimer()
						req.Messages = history[:length+1]
						mustCall(b, client, req)
						b.StartTimer()
					}
					req.Messages = history[:len(req.Messages)+2]
					mustCall(b, client, req)
				}
			})
		}
	}
}

// longHistory has about 600 bytes a step.
func longHistory(author string, steps int) []*model.Message {
	history := []*model.Message{model.Say("Fix the tests.")}
	for i := range steps {
		call := &model.Call{ID: "call_" + strconv.Itoa(i), Name: "shell", Args: `{"command":"go test ./..."}`}
		history = append(history,
			&model.Message{Role: model.Assistant, Model: author, Parts: []model.Part{{Kind: model.CallPart, Call: call}}},
			result(model.Result{CallID: call.ID, Text: strings.Repeat("ok  example/pkg 0.1s\n", 18)}),
		)
	}
	return history
}
