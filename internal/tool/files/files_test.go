package files

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/computer/host"
	"github.com/dogged/dogged/internal/tool"
)

const room = 2000

const source = "package main\n\nfunc add(a, b int) int {\n\treturn a + b\n}\n\nfunc sub(a, b int) int {\n\treturn a - b\n}\n"

func workspace(t *testing.T, files map[string]string) computer.Files {
	t.Helper()
	c, err := host.Open(host.Options{Dir: t.TempDir(), Session: t.Name()})
	if err != nil {
		t.Fatal(err)
	}
	for name, content := range files {
		if err := c.WriteFile(name, strings.NewReader(content), 0o750); err != nil {
			t.Fatal(err)
		}
	}
	return c
}

// want calls a tool and looks for part in its text. Errors are the failed results.
func want(t *testing.T, called tool.Tool, args, part string) tool.Result {
	t.Helper()
	result := called.Run(t.Context(), tool.Call{ID: "1", Args: args, Room: room})
	if !strings.Contains(result.Text, part) || len(result.Text) > room || !utf8.ValidString(result.Text) ||
		result.Failed != strings.HasPrefix(result.Text, "Error: ") {
		t.Errorf("%s %.100s: want %q within %d bytes, got Failed=%t and:\n%s", called.Name, args, part, room, result.Failed, result.Text)
	}
	return result
}

func wantFile(t *testing.T, c computer.Files, name, content string, mode fs.FileMode) {
	t.Helper()
	if got, err := os.ReadFile(filepath.Join(c.Dir(), name)); string(got) != content {
		t.Errorf("%s holds %q (%v), want %q", name, got, err, content)
	}
	if info, err := c.Stat(name); err != nil || info.Mode() != mode {
		t.Errorf("%s is %v (%v), want mode %v", name, info, err, mode)
	}
}

func TestRead(t *testing.T) {
	var logo bytes.Buffer
	if err := png.Encode(&logo, image.NewGray(image.Rect(0, 0, 3, 2))); err != nil {
		t.Fatal(err)
	}
	read := Read(workspace(t, map[string]string{
		"src/main.go": source,
		"empty":       "",
		"windows":     "\xff\xfea\x00\r\x00\n\x00\xe9\x00",
		"minified":    strings.Repeat("é", 1e6) + "\nnext",
		"huge":        strings.Repeat("0123456789\n", 1e6),
		"program":     "\x7fELF\x00\x00\x00\x01",
		"paper":       "%PDF-1.4\n",
		"logo":        logo.String(),
		"torn":        logo.String()[:40],
	}))
	for args, part := range map[string]string{
		`{"path":"src/main.go"}`:                      "1\tpackage main\n2\t\n3\tfunc add",
		`{"path":"src/main.go","offset":4,"limit":1}`: "4\t\treturn a + b\n" + `[9 lines in all; continue with "offset":5]`,
		`{"path":"src/main.go","offset":10}`:          "Error: src/main.go has only 9 lines",
		`{"path":"src/main.go","offset":-1}`:          "cannot be negative",
		`{"path":"empty"}`:                            "[an empty file]",
		`{"path":"windows"}`:                          "1\ta\n2\té\n",
		`{"path":"minified"}`:                         "é… [line cut; use search or the shell for the rest]\n" + `[2 lines in all; continue with "offset":2]`,
		`{"path":"huge","offset":500000,"limit":1}`:   "500000\t0123456789\n" + `[a file of 11.0 MB; continue with "offset":500001]`,
		`{"path":"program"}`:                          "[a binary file of 8 bytes",
		`{"path":"paper"}`:                            "pdftotext",
		`{"path":"torn"}`:                             "Error: torn: the image cannot be decoded",
		`{"path":".","offset":7,"limit":1}`:           "src/\n" + `[a folder of 9 items; continue with "offset":8]`,
		`{"path":"src"}`:                              "main.go\n[a folder of 1 item]",
		`{"path":"src/Main.js"}`:                      "similar names are src/main.go",
		`{"path":"srcs/main.go"}`:                     "similar names are src",
		`{"path":"zzz"}`:                              "Error: zzz does not exist; find it with search",
		`{"path":"~/x"}`:                              "absolute path",
		`{"path":"` + strings.Repeat("x", 9e3) + `"}`: "too long",
	} {
		want(t, read, args, part)
	}
	if result := want(t, read, `{"path":"logo"}`, "3x2"); len(result.Images) != 1 {
		t.Errorf("got %d images, want 1", len(result.Images))
	}
}

func TestPagesLoseNoLine(t *testing.T) {
	var content, expected, got strings.Builder
	for i := 1; i <= 300; i++ {
		fmt.Fprintln(&content, strings.Repeat("x", i))
		fmt.Fprintf(&expected, "%d\t%s\n", i, strings.Repeat("x", i))
	}
	read := Read(workspace(t, map[string]string{"f": content.String()}))
	for offset, more := "1", true; more; {
		var page string
		page, offset, more = strings.Cut(want(t, read, `{"path":"f","offset":`+offset+`}`, "x").Text, `[300 lines in all; continue with "offset":`)
		offset = strings.TrimSuffix(offset, "]")
		got.WriteString(page)
	}
	if got.String() != expected.String() {
		t.Errorf("the pages add up to\n%s", &got)
	}
}

func TestReadStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(errors.New("paused"))
	result := Read(workspace(t, map[string]string{"f": source})).Run(ctx, tool.Call{Args: `{"path":"f"}`, Room: room})
	if result.Text != "Error: paused" {
		t.Errorf("got %q", result.Text)
	}
}

func TestWrite(t *testing.T) {
	c := workspace(t, map[string]string{"windows": "\uFEFFold\r\n", "binary": "\x00\x01", "legacy": "caf\xe9"})
	want(t, Write(c), `{"path":"a/b/new","content":"x\r\ny\n"}`, "Created a/b/new (2 lines).")
	wantFile(t, c, "a/b/new", "x\r\ny\n", 0o644)
	want(t, Write(c), `{"path":"windows","content":"x\r\ny\n"}`, "Replaced")
	wantFile(t, c, "windows", "\uFEFFx\r\ny\r\n", 0o750)
	want(t, Write(c), `{"path":"binary","content":""}`, "(0 lines)")
	wantFile(t, c, "binary", "", 0o750)
	want(t, Write(c), `{"path":"legacy","content":"日本"}`, "Error: legacy was not changed")
	wantFile(t, c, "legacy", "caf\xe9", 0o750)
	want(t, Write(c), `{"path":"a","content":""}`, "is a directory")

	if err := c.WriteFile("locked", strings.NewReader("kept"), 0o444); err != nil {
		t.Fatal(err)
	}
	want(t, Write(c), `{"path":"locked","content":"x"}`, "Error: locked is read-only")
	wantFile(t, c, "locked", "kept", 0o444)
}

func TestEdit(t *testing.T) {
	for name, test := range map[string]struct{ before, args, says, after string }{
		"one place":        {"a\nb\nc\nd\n", `"old":"b","new":"x\ny"`, "Edited f:\n1\ta\n2\tx\n3\ty\n4\tc\n", "a\nx\ny\nc\nd\n"},
		"all":              {"a\nb\na", `"old":"a","new":"","all":true`, "2 places, which were at lines 1, 3.", "\nb\n"},
		"BOM and CRLF":     {"\uFEFFa\r\nb\r\n", `"old":"a\nb","new":"a\n\nb"`, "Edited", "\uFEFFa\r\n\r\nb\r\n"},
		"CRLF spelled out": {"a\r\nb\r\n", `"old":"a\r\nb","new":"b\r\na"`, "Edited", "b\r\na\r\n"},
		"mixed endings":    {"a\r\nb\nc\r\n", `"old":"b\n","new":""`, "Edited", "a\r\nc\r\n"},
		"UTF-16":           {"\xfe\xff\x00a\x00b", `"old":"a","new":"é"`, "Edited", "\xfe\xff\x00\xe9\x00b"},
		"legacy":           {"caf\xe9 \x81", `"old":"café","new":"thé"`, "Edited", "th\xe9 \x81"},
		"long":             {"a", `"old":"a","new":"` + strings.Repeat(`x\n`, 900) + `"`, "at lines 1-900.", strings.Repeat("x\n", 900)},
	} {
		t.Run(name, func(t *testing.T) {
			c := workspace(t, map[string]string{"f": test.before})
			want(t, Edit(c), `{"path":"f",`+test.args+`}`, test.says)
			wantFile(t, c, "f", test.after, 0o750)
		})
	}
}

func TestFailedEditExplainsAndChangesNothing(t *testing.T) {
	c := workspace(t, map[string]string{"f": source, "run": "}\n}\n}\n", "binary": "a\x00"})
	for args, part := range map[string]string{
		`{"path":"f","old":"int {","new":"x"}`:                                    "at lines 3, 7,",
		`{"path":"run","old":"}\n}\n","new":"x"}`:                                 "at lines 1, 2,",
		`{"path":"f","old":"    return a - b\n}","new":"x"}`:                      "8\t\treturn a - b\n9\t}\nIt differs only in whitespace",
		`{"path":"f","old":"func sub(a, b int) int {\n\treturn b - a","new":"x"}`: "7\tfunc sub(a, b int) int {\n8\t\treturn a - b\n" + `The first difference is in line 8, where you gave "\treturn b - a".`,
		`{"path":"f","old":"func sub(x, b","new":"x"}`:                            "is:\n7\tfunc sub",
		`{"path":"f","old":"7\tfunc sub(a, b int) int {","new":"x"}`:              "is:\n7\tfunc sub",
		`{"path":"f","old":"SELECT * FROM users","new":"x"}`:                      "Nothing in it is similar",
		`{"path":"f","old":"\n\n\n","new":"x"}`:                                   "Nothing in it is similar",
		`{"path":"f","old":"","new":"x"}`:                                         "use write",
		`{"path":"f","old":"main","new":"main"}`:                                  "are the same",
		`{"path":"binary","old":"a","new":"b"}`:                                   "binary, not text",
	} {
		if !want(t, Edit(c), args, part).Failed {
			t.Errorf("%s succeeded", args)
		}
	}
	wantFile(t, c, "f", source, 0o750)
}
