package sandbox

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestSeatbeltProfile(t *testing.T) {
	const dir = `/p") (allow default) ("`
	v := &view{
		rules: map[string]access{
			"/usr": readOnly, "/data": hidden, dir: writable, dir + "/.git/hooks": readOnly, dir + "/key": hidden,
		},
		traps: []string{dir + "/.git/commondir"},
	}
	p := newProfile(v, []string{"/db/socket"}, "/dogged")

	rules, ok := strings.CutPrefix(p.text.String(), baseProfile)
	if !ok || !strings.HasPrefix(baseProfile, "(version 1)\n(deny default)\n") {
		t.Error("the profile does not begin by denying everything")
	}
	if diff := cmp.Diff(`(allow file-read* file-write* (subpath (param "P0")))
(allow network-bind network-inbound (local unix-socket (subpath (param "P0"))))
(allow network-outbound (remote unix-socket (subpath (param "P0"))))
(deny file-write-unlink (literal (param "P0")))
(allow file-read* (subpath (param "P1")))
(deny file-write* (subpath (param "P1")))
(deny file-read* file-write* (subpath (param "P2")))
(allow file-read-metadata (subpath (param "P2")))
(deny network-outbound (remote unix-socket (subpath (param "P2"))))
(allow file-read* (subpath (param "P3")))
(deny file-write* (subpath (param "P3")))
(deny file-write-unlink (literal (param "P4")))
(deny file-write* (literal (param "P5")))
(allow network-outbound (remote unix-socket (subpath (param "P6"))))
(allow file-read* (literal (param "P7")))
`, rules); diff != "" {
		t.Error(diff)
	}
	want := []string{
		"P0=" + dir, "P1=" + dir + "/.git/hooks", "P2=" + dir + "/key", "P3=/usr",
		"P4=" + dir + "/.git", "P5=" + dir + "/.git/commondir", "P6=/db/socket", "P7=/dogged",
	}
	if diff := cmp.Diff(want, slices.DeleteFunc(p.params, func(arg string) bool { return arg == "-D" })); diff != "" {
		t.Error(diff)
	}
	if strings.Count(baseProfile, "(") != strings.Count(baseProfile, ")") {
		t.Error("the profile's parentheses do not match")
	}
}
