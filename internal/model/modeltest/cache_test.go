package modeltest_test

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/dogged/dogged/internal/model"
	"github.com/dogged/dogged/internal/model/modeltest"
)

func TestCache(t *testing.T) {
	const (
		auto = `"cache_control":{"type":"ephemeral"},`
		hour = `"cache_control":{"type":"ephemeral","ttl":"1h"},`
	)
	long := user(strings.Repeat("x", 2000))
	grown := func(n int) []string { return append([]string{long}, slices.Repeat([]string{user("y")}, n)...) }
	var calls, results []string
	for i := range 30 {
		calls, results = append(calls, messages.calls(fmt.Sprint(i))), append(results, messages.answers(fmt.Sprint(i)))
	}
	m := messages
	first := m.with(auto, long)
	tests := []struct {
		name   string
		wire   wire
		gap    time.Duration // between requests
		bodies []string
		want   model.Usage // of the last prompt
	}{
		{"write", m, 0, []string{first}, model.Usage{Input: 2000, Written: 2000}},
		{"long write", m, 0, []string{m.with(hour, long)}, model.Usage{Input: 2000, Written: 2000, WrittenLong: 2000}},
		{"no marker", m, 0, []string{m.body(long), m.body(long)}, model.Usage{Input: 2000}},
		{"too short", m, 0, []string{m.with(auto, user("hi")), m.with(auto, user("hi"))}, model.Usage{Input: 2}},
		{"marker moved", m, 0, []string{
			m.body(blocks("user", fmt.Sprintf(`{%s"type":"text","text":%q}`, auto, strings.Repeat("x", 2000)))),
			m.with(auto, grown(1)...),
		}, model.Usage{Input: 2001, Cached: 2000, Written: 1}},
		{"within reach", m, 0, []string{first, m.with(auto, grown(19)...)}, model.Usage{Input: 2019, Cached: 2000, Written: 19}},
		{"out of reach", m, 0, []string{first, m.with(auto, grown(20)...)}, model.Usage{Input: 2020, Written: 2020}},
		{"runs count once", m, 0, []string{first, m.with(auto, slices.Concat(grown(0), calls, results)...)}, model.Usage{Input: 2270, Cached: 2000, Written: 270}},
		{"expired", m, 5 * time.Minute, []string{first, first}, model.Usage{Input: 2000, Written: 2000}},
		{"renewed", m, 4 * time.Minute, []string{first, first, first}, model.Usage{Input: 2000, Cached: 2000}},
		{"long lived", m, 59 * time.Minute, []string{m.with(hour, long), m.with(hour, long)}, model.Usage{Input: 2000, Cached: 2000}},
		{"a read does not lengthen", m, 4 * time.Minute, []string{
			first, m.with(hour, long), m.body(long), m.with(hour, long),
		}, model.Usage{Input: 2000, Written: 2000, WrittenLong: 2000}},
		{"responses, long lived", responses, 11 * time.Hour, []string{
			responses.with(`"prompt_cache_options":{"ttl":"12h"},`, long), responses.body(long),
		}, model.Usage{Input: 2000, Cached: 2000}},
		{"thinking changed", m, 0, []string{first, m.with(auto+`"thinking":{"type":"adaptive"},`, long)}, model.Usage{Input: 2000, Written: 2000}},
		{"responses", responses, 29 * time.Minute, []string{responses.body(long), responses.body(grown(30)...)}, model.Usage{Input: 2030, Cached: 2000, Written: 30}},
		{"responses, explicit", responses, 0, []string{responses.with(`"prompt_cache_options":{"mode":"explicit"},`, long)}, model.Usage{Input: 2000}},
		{"chat", chat, 0, []string{chat.body(long), chat.body(grown(1)...)}, model.Usage{Input: 2001, Cached: 1920}},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var elapsed atomic.Int64
			clock := modeltest.Clock(func() time.Time { return time.Unix(0, elapsed.Load()) })
			s := modeltest.Start(t, always(modeltest.Reply{}), clock, modeltest.BytesPerToken(1))
			for _, body := range test.bodies {
				test.wire.post(t, s, body)
				elapsed.Add(int64(test.gap))
			}
			if got := s.Requests()[len(test.bodies)-1].Usage; got != test.want {
				t.Errorf("usage = %+v, want %+v", got, test.want)
			}
		})
	}
}
