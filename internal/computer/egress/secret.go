package egress

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// Secret is a value that commands can use, with certain hosts only, and cannot see.
// They get the placeholder, and the proxy replaces it in requests to those hosts.
type Secret struct {
	Name        string
	Placeholder string
	Value       string
	// Hosts are grants, which the secret thereby allows.
	Hosts []string
	// ReadOnly limits it to GET and HEAD, so that a token for installing cannot publish.
	ReadOnly bool
}

// Placeholder gives the stand-in for the secret of this name. It is the same every
// time, needs no escaping anywhere, and is part of no other name's.
func Placeholder(name string) string {
	sum := sha256.Sum256([]byte(name))
	return fmt.Sprintf("dogged-placeholder-%x", sum[:10])
}

// suits reports whether s may go in a request. TRACE asks a server to send it back.
func (s Secret) suits(method string) bool {
	if s.ReadOnly {
		return method == http.MethodGet || method == http.MethodHead
	}
	return !strings.EqualFold(method, http.MethodTrace)
}

// swap replaces texts in the head of a request or an answer.
type swap struct {
	secrets       []Secret
	text, escaped *strings.Replacer
}

func newSwap(secrets []Secret) swap {
	var text, escaped []string
	for _, s := range secrets {
		text = append(text, s.Placeholder, s.Value)
		escaped = append(escaped, s.Placeholder, escape(s.Value))
	}
	return swap{secrets, strings.NewReplacer(text...), strings.NewReplacer(escaped...)}
}

// escape spells text so that it means the same in any part of a URL.
func escape(text string) string { return strings.ReplaceAll(url.QueryEscape(text), "+", "%20") }

// minConcealed is the length below which a value, such as a user's name, could be in
// an answer by chance.
const minConcealed = 12

// reversed gives the swap that puts placeholders back.
func (s swap) reversed() swap {
	var back []Secret
	for _, secret := range s.secrets {
		if len(secret.Value) >= minConcealed {
			back = append(back,
				Secret{Placeholder: secret.Value, Value: secret.Placeholder},
				Secret{Placeholder: escape(secret.Value), Value: secret.Placeholder})
		}
	}
	return newSwap(back)
}

func (s swap) changes(r *http.Request) bool {
	u, header := *r.URL, r.Header.Clone()
	s.inURL(&u)
	s.inHeader(header)
	return u != *r.URL || !maps.EqualFunc(header, r.Header, slices.Equal)
}

func (s swap) inURL(u *url.URL) {
	u.RawQuery = s.escaped.Replace(u.RawQuery)
	if path := s.text.Replace(u.Path); path != u.Path {
		u.Path, u.RawPath = path, s.escaped.Replace(u.EscapedPath())
	}
}

func (s swap) inHeader(header http.Header) {
	for _, values := range header {
		for i, value := range values {
			values[i] = s.text.Replace(value)
			if scheme, encoded, _ := strings.Cut(value, " "); strings.EqualFold(scheme, "Basic") {
				plain, err := base64.StdEncoding.DecodeString(encoded)
				if swapped := s.text.Replace(string(plain)); err == nil && swapped != string(plain) {
					values[i] = scheme + " " + base64.StdEncoding.EncodeToString([]byte(swapped))
				}
			}
		}
	}
}
