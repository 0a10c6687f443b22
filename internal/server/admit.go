package server

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/dogged/dogged/internal/api"
)

// admit finds out who is calling, before any of the body is read. Neither the
// peer's address nor a proxy's headers earn any trust.
func (c *call) admit() error {
	h := c.handler
	if !h.answersTo(c.Host) {
		return refuse(api.Forbidden, "this server does not answer to the name %q: use its IP address, or add the name to its allowed hosts", hostname(c.Host))
	}
	if origin := c.Header.Get("Origin"); origin != "" && !h.isOwnPage(origin, c.Host) {
		return refuse(api.Forbidden, "a page from %q may not call this server: if that is its own address, add the name to its allowed hosts", origin)
	}
	if c.Pattern == healthPath {
		return nil
	}

	c.token = bearer(c.Header.Get("Authorization"))
	person, known := h.Authenticate(c.token)
	if c.token == "" || !known {
		// Only a token that has already failed is counted, so no stranger can lock a user out.
		if !h.limiter.allowFailure() {
			return refuse(api.TooMany, "too many requests came with a missing or wrong token, and so did this one: correct the token")
		}
		return refuse(api.Unauthorized, `the token is missing or wrong: send "Authorization: Bearer TOKEN", with a member's token or `+
			`the owner's, which is the server's DOGGED_TOKEN or else the file "token" in its DOGGED_HOME`)
	}
	if !h.limiter.allowRequest(person) {
		return refuse(api.TooMany, "you are sending too many requests: wait a second, and send fewer")
	}
	c.person, c.service = person, h.Service(person)
	return nil
}

// answersTo stops DNS rebinding, in which a stranger's name is pointed at this
// machine. Nobody can do that with an IP address, or with localhost.
func (h *handler) answersTo(host string) bool {
	name := hostname(host)
	_, err := netip.ParseAddr(name)
	return err == nil || name == "localhost" || strings.HasSuffix(name, ".localhost") || h.isListed(name)
}

// isOwnPage accepts a listed name too, since a proxy may have rewritten Host.
// Another port of localhost is another program, and is refused.
func (h *handler) isOwnPage(origin, host string) bool {
	u, err := url.Parse(origin)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" {
		return false
	}
	return strings.EqualFold(u.Host, host) || h.isListed(hostname(u.Host))
}

func (h *handler) isListed(name string) bool {
	return name != "" && slices.ContainsFunc(h.Hosts, func(host string) bool { return hostname(host) == name })
}

// hostname drops the port, and spells a name in one way.
func hostname(host string) string {
	u := url.URL{Host: host}
	return strings.TrimSuffix(strings.ToLower(u.Hostname()), ".")
}

func bearer(authorization string) string {
	scheme, token, _ := strings.Cut(authorization, " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}
