package web_test

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/dogged/dogged/internal/tool"
	"github.com/dogged/dogged/internal/tool/web"
)

func searcher(t *testing.T, name string, handle http.HandlerFunc) tool.Tool {
	server := serve(t, handle)
	service, err := web.NewService(name, server.URL+"/base/")
	if err != nil {
		t.Fatal(err)
	}
	key := func(name string, _ *url.URL) (string, error) { return "value-of-" + name + "\n", nil }
	return web.Searcher{Service: service, Send: server.Client().Transport.RoundTrip, Key: key, Mask: mask}.Tool()
}

func TestSearchSpeaksToEachService(t *testing.T) {
	const results = `{"results":[{"title":"A <T>","url":"https://a.test/","content":"One\ntwo"},{"title":"B","content":null},{"title":"C"}]}`
	for _, c := range [][3]string{
		{"", "GET /base/search?format=json&q=a%26b+%22c%22", results},
		{web.Tavily, `POST /base/search Bearer value-of-TAVILY_API_KEY {"max_results":2,"query":"a\u0026b \"c\""}`, results},
		{
			web.Brave, "GET /base/res/v1/web/search?count=2&q=a%26b+%22c%22 value-of-BRAVE_API_KEY",
			`{"web":{"results":[{"title":"A &lt;T&gt;","url":"https://a.test/","description":"<strong>One</strong> two"},{"title":"B"}]}}`,
		},
	} {
		search := searcher(t, c[0], func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			asked := fmt.Sprintln(r.Method, r.RequestURI, r.Header.Get("Authorization")+r.Header.Get("X-Subscription-Token"), string(body))
			if strings.TrimSpace(asked) != c[1] {
				t.Errorf("the request is %s", asked)
			}
			fmt.Fprint(w, c[2])
		})
		if got := want(t, search, args{"query": `a&b "c"`, "count": 2}).Text; got != "1. A <T>\nhttps://a.test/\nOne two\n2. B\n" {
			t.Errorf("%s gave %q", c[0], got)
		}
	}
}

func TestSearchFailuresSayWhatToDo(t *testing.T) {
	for _, c := range []struct {
		service    string
		status     int
		body, want string
	}{
		{web.SearXNG, http.StatusForbidden, "<h1>Forbidden</h1>", "add json to search.formats"},
		{web.SearXNG, http.StatusOK, "<html>", "not the JSON of searxng"},
		{web.SearXNG, http.StatusOK, `{"results":[],"unresponsive_engines":[["one","timeout"]]}`, "one timeout"},
		{web.Tavily, http.StatusUnauthorized, "bad key value-of-TAVILY_API_KEY", `"bad key [key]"; the owner should check TAVILY_API_KEY`},
		{web.Brave, http.StatusTooManyRequests, "", "search less often"},
		{web.Brave, http.StatusFound, "", "302 Found"},
	} {
		search := searcher(t, c.service, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		})
		want(t, search, args{"query": "x"}, "Error:", c.want, "Use fetch")
	}
}

func TestSearchRefusesBeforeSending(t *testing.T) {
	search := searcher(t, web.SearXNG, func(http.ResponseWriter, *http.Request) { t.Error("it was sent") })
	want(t, search, args{"query": "who uses made-up-secret"}, "Error:", "holds a secret")
	want(t, search, args{"query": " "}, "Error:", "up to 400")
	want(t, web.Searcher{Mask: mask}.Tool(), args{"query": "x"}, "Error:", "no search service", "search_url")
	if _, err := web.NewService(web.SearXNG, ""); err == nil {
		t.Error("SearXNG has no usual address")
	}
}

func TestSearchFitsItsRoom(t *testing.T) {
	hit := fmt.Sprintf(`{"title":"T","url":"https://a.test/","content":%q}`, strings.Repeat("word ", 500))
	search := searcher(t, web.SearXNG, func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"results":[`+strings.Repeat(hit+",", 30)+hit+"]}")
	})
	want(t, search, args{"query": "x"}, "8. T")
	want(t, search, args{"query": "x", "count": 99}, "14. T", "[6 more did not fit]")
}
