package server_test

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"
)

func TestRequests(t *testing.T) {
	const messages = "POST /v1/sessions/s1/messages"
	cases := []struct {
		line, body string
		status     int
		words      string
	}{
		{messages, "\ufeff {\"id\":\"m1\",\"text\":\"hi\"}\r\n", 200, "m1"},
		{messages, `{"text":"\"` + strings.Repeat("[,", 1<<20) + `"}`, 200, "m1"},
		{"POST /v1/sessions", `{"goal":{"limits":{"usdd":"5"}}}`, 400, `"usdd"`},
		{"POST /v1/sessions", `{"goal":{"limits":{"usd":5}}}`, 400, `"goal.limits.usd" must be a string`},
		{messages, `{"files":[{"data":"?"}]}`, 400, "base64"},
		{messages, ``, 400, "JSON object"},
		{messages, `null`, 400, "JSON object"},
		{messages, `{"text":`, 400, "cannot read"},
		{messages, `{} {}`, 400, "one object"},
		{messages, "\xff\xfe{\x00}\x00", 400, "UTF-8"},
		{messages, `{"files":` + strings.Repeat("[", 32), 400, "nests deeper"},
		{messages, `{"files":[` + strings.Repeat("{},", 100_000) + `{}]}`, 413, "shorter lists"},
		{"PATCH /v1/sessions/s1", `{"title":"` + strings.Repeat("a", 1<<20) + `"}`, 413, "1 MiB"},
		{"GET /v1/sessions?limit=-1", "", 400, "limit"},
		{"GET /v1/sessions?archived=maybe", "", 400, "archived"},
		{"GET /v1/sessions/s1/events?after=x", "", 400, "after"},
		{"GET /v1/sessions/s1/diff?round=last", "", 400, "round"},
		{"GET /", "", 404, "no such route"},
		{"GET /v1/nothing", "", 404, "no such route"},
		{"GET /v1//sessions", "", 404, "no such route"},
		{"GET /v1/sessions/../backup", "", 404, "no such route"},
		{"PUT /v1/sessions", "", 405, "use GET, POST"},
	}
	run(t, &fake{}, func(r *rig) {
		for _, c := range cases {
			r.want(r.ask(c.line, c.body, "Content-Type: application/x-www-form-urlencoded"), c.status, c.words)
		}
	})
}

func TestABodyOfUnknownLengthIsLimitedToo(t *testing.T) {
	run(t, &fake{}, func(r *rig) {
		chunk := fmt.Sprintf("%x\r\n%s\r\n", 2<<20, strings.Repeat(" ", 2<<20))
		r.want(r.ask("PATCH /v1/sessions/s1", chunk, "Content-Length: ", "Transfer-Encoding: chunked"), 413, "1 MiB")
	})
}

func TestARefusalDoesNotWaitForTheBody(t *testing.T) {
	run(t, &fake{}, func(r *rig) {
		start := time.Now()
		r.want(r.ask("POST /v1/sessions", "", "Content-Length: 100", "Authorization: "), 401, "")
		r.want(r.ask("POST /v1/sessions", "", fmt.Sprint("Content-Length: ", 48<<20+1)), 413, "48 MiB")
		if waited := time.Since(start); waited > 0 {
			r.Errorf("the refusals waited for %v", waited)
		}
	})
}

func TestOnlyTheOwnerSeesAnUnexpectedError(t *testing.T) {
	run(t, &fake{fail: func() error { return errors.New("disk full") }}, func(r *rig) {
		r.want(r.ask("GET /v1/commands", ""), 500, "disk full")
		r.want(r.ask("GET /v1/commands", "", "Authorization: Bearer member"), 500, "the server failed: try again")
	})
}

func TestAPanicFailsOneRequest(t *testing.T) {
	run(t, &fake{fail: func() error { panic("bug") }}, func(r *rig) {
		resp := r.ask("GET /v1/backup", "")
		r.want(resp, 500, "the server failed")
		if got := resp.Header.Get("Content-Disposition"); got != "" {
			r.Errorf("the error is sent as an %s", got)
		}
		r.want(r.ask("GET /healthz", ""), 200, "ok")
	})
}

func TestADownloadThatFailsMidwayDoesNotLookComplete(t *testing.T) {
	for _, fail := range []func() error{func() error { return errors.New("disk failed") }, func() error { panic("bug") }} {
		write := func(w io.Writer) error {
			_, _ = io.WriteString(w, "the first part")
			return fail()
		}
		run(t, &fake{write: write}, func(r *rig) {
			if body, err := io.ReadAll(r.ask("GET /v1/backup", "").Body); !errors.Is(err, io.ErrUnexpectedEOF) {
				r.Errorf("read %q, %v; want a broken connection", body, err)
			}
		})
	}
}
