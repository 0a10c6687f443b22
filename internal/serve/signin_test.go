package serve_test

import (
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/dogged/dogged/internal/api"
)

// signIn returns a browser that has signed in, and its cookie.
func (s *site) signIn(given api.SignIn, header http.Header) (*caller, *http.Cookie) {
	s.Helper()
	r := s.as(header).want(200, "", "POST /v1/signin", given)
	cookie, err := http.ParseSetCookie(r.header.Get("Set-Cookie"))
	s.must(err)
	var signedIn api.SignedIn
	s.must(json.Unmarshal([]byte(r.body), &signedIn))
	return s.as(http.Header{"Cookie": {cookie.Name + "=" + cookie.Value}, "X-Dogged-Page": {signedIn.Page}}), cookie
}

func TestTheLinkSignsInOnceAndUntilSigningOut(t *testing.T) {
	s := newSite(t)
	code := strings.TrimPrefix(s.link, s.url+"/#code=")
	browser, cookie := s.signIn(api.SignIn{Code: code}, http.Header{})
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteStrictMode || cookie.Secure || cookie.Name != "dogged7433" {
		t.Errorf("the cookie is %s", cookie)
	}
	s.as(http.Header{}).want(401, "has been used", "POST /v1/signin", api.SignIn{Code: code})
	other, _ := s.signIn(api.SignIn{Code: ask[api.Link](s.caller, "POST /v1/links", nil).Code}, http.Header{})

	s.restart()
	browser.want(200, `"role":"owner"`, "GET /v1/me", nil)
	browser.want(204, "", "DELETE /v1/signin", nil)
	browser.want(401, "not signed in", "GET /v1/me", nil)
	s.restart()
	browser.want(401, "not signed in", "GET /v1/me", nil)
	other.want(200, "", "GET /v1/me", nil)
}

func TestASignInTakesBothOfItsHalves(t *testing.T) {
	s := newSite(t)
	owner, _ := s.signIn(api.SignIn{Token: ownerToken}, http.Header{})
	member, _ := s.signIn(api.SignIn{Token: s.addMember()}, http.Header{})
	cookie, page := owner.header["Cookie"], owner.header["X-Dogged-Page"]
	s.as(http.Header{"Cookie": cookie}).want(401, "", "GET /v1/me", nil)
	s.as(http.Header{"X-Dogged-Page": page}).want(401, "", "GET /v1/me", nil)
	s.as(http.Header{"Cookie": cookie, "X-Dogged-Page": member.header["X-Dogged-Page"]}).want(401, "", "GET /v1/me", nil)

	elsewhere := []string{"http://localhost:3000"}
	s.as(http.Header{"Cookie": cookie, "X-Dogged-Page": page, "Origin": elsewhere}).want(403, "", "GET /v1/me", nil)
	s.as(http.Header{"Origin": elsewhere}).want(403, "", "POST /v1/signin", api.SignIn{Token: ownerToken})
}

func TestBadSignIns(t *testing.T) {
	stranger := newSite(t).as(http.Header{})
	stranger.want(400, "either", "POST /v1/signin", api.SignIn{})
	stranger.want(400, "either", "POST /v1/signin", api.SignIn{Code: "a", Token: ownerToken})
	stranger.want(401, "token is wrong", "POST /v1/signin", api.SignIn{Token: "wrong"})
	stranger.want(413, "4 KiB", "POST /v1/signin", api.SignIn{Token: strings.Repeat("x", 5000)})
}

func TestTheCookieIsSecureBehindATLSProxy(t *testing.T) {
	s := newSite(t, "DOGGED_ALLOWED_HOSTS", "dogged.example")
	if _, cookie := s.signIn(api.SignIn{Token: ownerToken}, http.Header{"Origin": {"https://dogged.example"}}); !cookie.Secure {
		t.Errorf("the cookie is %s", cookie)
	}
}

func TestRemovingAMemberEndsTheirSignInsForGood(t *testing.T) {
	s := scripted(t)
	browser, _ := s.signIn(api.SignIn{Token: s.addMember()}, http.Header{})
	browser.want(200, `"role":"member"`, "GET /v1/me", nil)
	link, until := ask[api.Link](browser, "POST /v1/links", nil), browser.watch("")

	s.want(204, "", "DELETE /v1/users/m", nil)
	s.addMember() // someone else, by the same name
	browser.want(401, "", "GET /v1/me", nil)
	s.as(http.Header{}).want(401, "", "POST /v1/signin", api.SignIn{Code: link.Code})
	s.create()
	if frames := until("error", "revoked"); len(frames) > 1 {
		t.Errorf("the stream went on: %q", frames)
	}
}

func TestThePageNeedsNoSignIn(t *testing.T) {
	s := newSite(t)
	stranger := s.as(http.Header{"Accept-Encoding": {"gzip;q=0, br"}})
	index := stranger.want(200, "<html", "GET /", nil)
	policy := index.header.Get("Content-Security-Policy")
	if !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") || index.header.Get("Cache-Control") != "no-cache" {
		t.Errorf("the page came with %v", index.header)
	}
	s.as(http.Header{"If-None-Match": index.header["Etag"]}).want(304, "", "GET /", nil)
	stranger.want(200, `"start_url"`, "GET /manifest.webmanifest", nil)
	stranger.want(405, "", "POST /", nil)
	s.want(404, "", "GET /assets/gone.js", nil)

	line := "GET " + regexp.MustCompile(`/assets/[^"]+\.js`).FindString(index.body)
	plain, zipped := stranger.want(200, "", line, nil), s.as(http.Header{"Accept-Encoding": {"br, gzip"}}).want(200, "", line, nil)
	if h := zipped.header; h.Get("Content-Encoding") != "gzip" || len(zipped.body) > len(plain.body)/2 ||
		!strings.Contains(h.Get("Cache-Control"), "immutable") || !strings.HasPrefix(h.Get("Content-Type"), "text/javascript") {
		t.Errorf("a script of %d bytes came as %d, with %v", len(plain.body), len(zipped.body), h)
	}
	// With no Accept-Encoding of its own, a client asks for gzip and unpacks it.
	s.as(http.Header{}).want(200, plain.body, line, nil)
}
