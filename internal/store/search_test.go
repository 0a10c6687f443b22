package store_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/session"
	"github.com/dogged/dogged/internal/store"
)

// create stores a session that works in a folder of its own name.
func create(t *testing.T, s *store.Store, id string, bodies ...event.Body) *session.State {
	t.Helper()
	state := &session.State{}
	must(t, s.Append(t.Context(), batch(state, append([]event.Body{event.SessionCreated{ID: id, Dir: "/" + id}}, bodies...)...)))
	return state
}

func message(id, text string) event.Body {
	return event.MessageReceived{ID: id, From: event.Person{Owner: true}, Text: text}
}

func search(t *testing.T, s *store.Store, q store.Query) (ids string, found []store.Summary) {
	t.Helper()
	if q.Limit == 0 {
		q.Limit = 100
	}
	found, err := s.Search(t.Context(), q)
	must(t, err)
	for _, summary := range found {
		ids += " " + summary.ID
	}
	return strings.TrimSpace(ids), found
}

func TestSearchText(t *testing.T) {
	s := open(t, t.TempDir())
	create(t, s, "goal", event.GoalSet{Contract: event.Contract{Objective: "Fix the login tests\nin auth_test.go"}})
	create(t, s, "title", event.Labelled{Title: "Forgotten"}, event.Labelled{Title: "Login page"})
	create(t, s, "card", event.CardSent{Card: event.Card{ID: "1", Kind: event.DraftCard, Text: "Send it?", Draft: "The invoice is due 🎉"}})
	create(t, s, "zh", message("1", "请修复登录页面的bug"))
	create(t, s, "vi", message("1", "Sửa lỗi Đăng nhập"))
	create(t, s, "edits", message("1", "a tpyo"), message("2", "regretted"), message("3", "NEAR or not"),
		event.MessageEdited{ID: "1", Text: "a typo"}, event.MessageWithdrawn{ID: "2"}, event.Told{Text: "machinery"})

	for text, want := range map[string]string{
		"LOGIN":           "title goal",
		"test log":        "goal",
		"auth_test.go":    "goal",
		"ogin":            "",
		"forgotten":       "",
		"invoice":         "card",
		"🎉":               "card",
		"登录":              "zh",
		"录登":              "",
		"页面 bug":          "zh",
		"đăng nhập":       "vi",
		"dang nhap":       "vi",
		"su\u031b\u0309a": "vi",
		"typo":            "edits",
		"tpyo":            "",
		"regretted":       "",
		"machinery":       "",
		// None of this is syntax.
		"NEAR OR NOT":      "edits",
		"login OR invoice": "",
		`"invoice`:         "card",
		"-invoice* (due^":  "card",
		"words:invoice":    "",
		"invoice\x00\xff":  "card",
		`*"'%`:             "",
	} {
		if got, _ := search(t, s, store.Query{Text: text}); got != want {
			t.Errorf("%q found %q, want %q", text, got, want)
		}
	}
}

func TestSearchFilters(t *testing.T) {
	s := open(t, t.TempDir())
	create(t, s, "a", message("1", "needle"), message("2", "needle again"))
	create(t, s, "b", message("1", "needle"), event.Labelled{Archived: true})
	create(t, s, "c", message("1", "needle"))
	must(t, s.Append(t.Context(), batch(&session.State{}, event.SessionCreated{ID: "child", Dir: "/a", Parent: "a"}, message("1", "needle"))))
	for q, want := range map[store.Query]string{
		{}:               "c a",
		{Archived: true}: "c b a",
		{Dir: "/a"}:      "a",
		{Limit: 1}:       "c",
	} {
		for _, q.Text = range []string{"", "needle"} {
			if got, _ := search(t, s, q); got != want {
				t.Errorf("%+v found %q, want %q", q, got, want)
			}
		}
	}
}

func TestSearchShowsThePassage(t *testing.T) {
	s := open(t, t.TempDir())
	hay := strings.Repeat("hay\n", 100)
	create(t, s, "long", message("1", "other"), message("2", hay+"Nhập "+hay))
	create(t, s, "short", message("1", "đăng\nnhập"))
	_, found := search(t, s, store.Query{Text: "nhap"})
	var got []string
	for _, summary := range found {
		got = append(got, summary.Match)
	}
	want := []string{"đăng nhập", "…y " + strings.Repeat("hay ", 7) + "Nhập " + strings.Repeat("hay ", 21) + "h…"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
