package desk_test

import (
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/dogged/dogged/internal/api"
	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/modeltest"
	"github.com/dogged/dogged/internal/session"
)

func TestAWarmUpShowsNowhereAndAMessageWaitsForIt(t *testing.T) {
	o := newOffice(t)
	var ahead atomic.Int64
	now := func() time.Time { return time.Now().Add(time.Duration(ahead.Load())) }
	began, release := make(chan struct{}), make(chan struct{})
	finish := sync.OnceFunc(func() { close(release) })
	defer finish()
	server := modeltest.Start(t, modeltest.Sequence(modeltest.Say("Noted."), modeltest.Say("Hello.")),
		modeltest.Clock(now), modeltest.BytesPerToken(2), modeltest.WarmUps(func(*modeltest.Request) modeltest.Reply {
			close(began)
			<-release
			return modeltest.Reply{}
		}))
	o.now = now
	o.restart()
	state, err := o.engine.Store.Load(t.Context(), o.id)
	o.must(err)
	state.Settings.Model = server.Endpoint(model.Messages)
	o.must(o.engine.Submit(t.Context(), o.id, session.SetSettings{Settings: state.Settings}))
	o.send(strings.Repeat("word ", 3000))
	await[event.TurnEnded](o, 1)
	owner, member := o.owner.(api.Viewer), o.member.(api.Viewer)
	before := o.settled(api.Idle)
	o.must(owner.Read(t.Context(), o.id, before.Seq))

	o.must(owner.Typing(t.Context(), o.id)) // while it is warm
	ahead.Store(int64(2 * time.Hour))
	o.must(member.Typing(t.Context(), o.id))
	if len(logged[event.Typed](o)) > 0 {
		t.Fatal("a warm-up was asked for")
	}
	o.must(owner.Typing(t.Context(), o.id))
	<-began
	o.must(owner.Typing(t.Context(), o.id))
	if s := o.settled(api.Idle); s.Unread || !s.Updated.Equal(before.Updated) || s.Seq != before.Seq+2 {
		t.Errorf("during the warm-up the session is %+v", s)
	}

	o.send("Hello.")
	o.until(func(s api.Session) bool { return s.Status == api.Working })
	finish()
	await[event.TurnEnded](o, 2)
	if requests := server.Requests(); len(requests) != 3 || requests[2].Usage.Cached != requests[1].Tokens || len(logged[event.CallFailed](o)) > 0 {
		t.Errorf("%d requests were billed %+v", len(requests), server.Billed())
	}
}
