package engine

import (
	"time"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/session"
)

// askOfCache completes a request that sends the history.
func (d *Driver) askOfCache(request *model.Request, call session.CallModel) {
	request.Long, request.Previous, request.Diagnose = call.Long, d.state.Cache.Entry.Receipt, call.Model.Cache.Diagnoses
	if request.WarmUp = call.Purpose == event.WarmUp; request.WarmUp {
		// No request may end with the model's words. Without them it ends where the
		// last one did, which is where the next one looks for an entry.
		for n := len(request.Messages); n > 0 && request.Messages[n-1].Role == model.Assistant; n-- {
			request.Messages = request.Messages[:n-1]
		}
	}
}

// answered stages a reply, and the cache miss that it shows, if any.
func (d *Driver) answered(call session.CallModel, reply model.Reply, took time.Duration) {
	missed := d.state.Missed(reply)
	d.fact(event.Model, call.Ended(reply, took))
	d.fact(event.Runtime, missed...)
}
