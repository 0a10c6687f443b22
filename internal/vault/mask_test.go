package vault

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func encodings(value string) []string {
	quoted, _ := json.Marshal(value)
	encoded := base64.StdEncoding.EncodeToString([]byte(value))
	return []string{
		value,
		encoded,
		encoded[:5] + "\r\n" + encoded[5:],
		base64.URLEncoding.EncodeToString([]byte(value)),
		hex.EncodeToString([]byte(value)),
		fmt.Sprintf("% X", value),
		url.QueryEscape(value),
		url.PathEscape(value),
		strings.ReplaceAll(fmt.Sprintf(" % x", value), " ", "%"),
		string(quoted[1 : len(quoted)-1]),
	}
}

func TestEncodingsAreMasked(t *testing.T) {
	for _, value := range []string{token, " 100%25 sure%"} {
		v := holding(t, "TOKEN", value)
		for _, encoded := range encodings(value) {
			if got := v.Mask("<" + encoded + ">"); got != "<[secret TOKEN]>" {
				t.Errorf("%q became %q", encoded, got)
			}
		}
	}
}

func TestBase64AtAnyAlignment(t *testing.T) {
	v := holding(t, "TOKEN", token)
	for before := range 6 {
		for after := range 3 {
			plain := "user::"[:before] + token + "\n\n"[:after]
			// What is left encodes the neighbours, and at most a few bits of the value.
			want := fmt.Sprintf(`^.{%d}\[secret TOKEN\].{0,%d}=*$`, (before*4+2)/3, after+2)
			if got := v.Mask(base64.StdEncoding.EncodeToString([]byte(plain))); !regexp.MustCompile(want).MatchString(got) {
				t.Errorf("the base64 of %q became %q", plain, got)
			}
		}
	}
}

func TestMask(t *testing.T) {
	v := holding(t, "SHORT", "abcdef")
	must(t, v.Set("LONG", "abcdefgh"))
	must(t, v.Set("KEY", "the first line of a key\nthe second line of a key"))
	for text, want := range map[string]string{
		"":                            "",
		"abcde 100% a+b":              "abcde 100% a+b",
		"abcabcdefg":                  "abc[secret SHORT]g",
		"abcdefghabcdef":              "[secret LONG][secret SHORT]",
		"2\tthe second line of a key": "2\t[secret KEY]",
	} {
		if got := v.Mask(text); got != want {
			t.Errorf("Mask(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestSplitsDoNotMatter(t *testing.T) {
	m := newMasker(map[string]secret{"TOKEN": {Value: []byte(token)}, "PART": {Value: []byte(token[:8])}})
	pieces := append(encodings(token), token[:7], token[:12], "%", "\n", "text")
	rapid.Check(t, func(t *rapid.T) {
		text := []byte(strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), ""))
		want, _ := m.mask(text, true)

		var got strings.Builder
		w := maskingWriter{masker: m, to: &got}
		for len(text) > 0 {
			n := rapid.IntRange(1, len(text)).Draw(t, "size")
			_, _ = w.Write(text[:n])
			text = text[n:]
		}
		_ = w.pass(true)
		if got.String() != string(want) || strings.Contains(got.String(), token) {
			t.Errorf("got %q, want %q", got.String(), want)
		}
	})
}

func BenchmarkMask(b *testing.B) {
	text := strings.Repeat("ok  \texample.com/module/package\t0.012s\n", 1000)
	for name, v := range map[string]*Vault{"empty": Open(b.TempDir()), "one secret": holding(b, "TOKEN", token)} {
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				v.Mask(text)
			}
		})
	}
}
