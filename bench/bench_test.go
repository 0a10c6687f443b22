//go:build linux

package main

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestModelWalksThroughTheWorkload(t *testing.T) {
	for _, path := range []string{"/v1/messages", "/v1/responses"} {
		m := &scriptedModel{agent: agents[0], workload: flood}
		const main, side = `{"tools":[{"name":"shell"}]}`, `{}`
		for _, step := range []struct{ request, want string }{
			{main, "echo step 1"},
			{side, "Done."},
			{main, "head -c 200000000"},
			{main, "touch done"},
			{main, `"goal"`},
			{main, "Done."},
		} {
			w := httptest.NewRecorder()
			m.ServeHTTP(w, httptest.NewRequest(http.MethodPost, path, strings.NewReader(step.request)))
			if !strings.Contains(w.Body.String(), step.want) {
				t.Errorf("%s: no %s in %s", path, step.want, w.Body)
			}
			for line := range strings.Lines(w.Body.String()) {
				if data, ok := strings.CutPrefix(line, "data: "); ok && !json.Valid([]byte(data)) {
					t.Errorf("%s: not JSON: %s", path, data)
				}
			}
		}
		if got := len(m.seen()); got != 5 {
			t.Errorf("%s: timed %d requests, want the 5 of the main conversation", path, got)
		}
	}
}

// steady is the result of an agent whose every step takes the same time.
func steady(a agent, step, start time.Duration, memory int) result {
	r := result{agent: a}
	for _, w := range workloads(1) {
		r.add(w, sample{start: start, steps: slices.Repeat([]time.Duration{step}, w.steps), firstRequest: 5000, memory: memory})
	}
	return r
}

func TestEachTargetIsSetByTheBestPeer(t *testing.T) {
	peers := []result{steady(agents[1], 30, 800, 300), steady(agents[2], 90, 400, 150)}
	for _, test := range []struct {
		name   string
		dogged result
		met    bool
	}{
		{"within all", steady(agents[0], 9, 99, 49), true},
		{"slow step", steady(agents[0], 11, 99, 49), false},
		{"slow start", steady(agents[0], 9, 101, 49), false},
		{"too large", steady(agents[0], 9, 99, 51), false},
		{"not measured", result{agent: agents[0]}, false},
	} {
		if got := report(io.Discard, append([]result{test.dogged}, peers...)); got != test.met {
			t.Errorf("%s: met = %v, want %v", test.name, got, test.met)
		}
	}
}

func TestSandboxedAgentsAreComparedOnlyWithEachOther(t *testing.T) {
	open := []result{steady(agents[0], 9, 99, 49), steady(agents[1], 30, 800, 300)}
	peer := steady(codex("codex-sandbox", "workspace-write"), 24, 1, 1)
	for step, met := range map[time.Duration]bool{2: true, 4: false} {
		if got := report(io.Discard, append(open, steady(dogged("dogged-sandbox", "sandbox"), step, 1, 1), peer)); got != met {
			t.Errorf("a step of %d against 24: met = %v", step, got)
		}
	}
}
