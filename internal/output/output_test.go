package output

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func numbered(from, to int) string {
	var text strings.Builder
	for i := from; i <= to; i++ {
		fmt.Fprintf(&text, "line %d\n", i)
	}
	return text.String()
}

func capture(t *testing.T, text string, chunk int) *Capture {
	t.Helper()
	c := NewCapture(filepath.Join(t.TempDir(), "outputs", "1"))
	for len(text) > 0 {
		n := min(chunk, len(text))
		fmt.Fprint(c, text[:n])
		text = text[n:]
	}
	if err := c.Close(); err != nil {
		t.Fatal(err)
	}
	return c
}

func TestClean(t *testing.T) {
	for in, want := range map[string]string{
		"plain\ttext é\n":                 "plain\ttext é\n",
		"\x1b[1;31mFAIL\x1b[0m ✗ 日本\n":    "FAIL ✗ 日本\n",
		"\x1b]0;title\aa\n\x1b]0;open\nb": "a\n\nb",
		"10%\r50%\r\x1b[K100%\r\ndone\r":  "100%\ndone",
		"b\bbold\a":                       "bold",
		"caf\xe9\x00x":                    "caf\uFFFD␀x",
	} {
		if got := Clean(in); got != want {
			t.Errorf("Clean(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestClipNamesTheMissingLines(t *testing.T) {
	want := numbered(1, 4) + "[... 715 bytes left out, lines 5-94 ...]\n" + numbered(95, 100)
	if got := Clip(numbered(1, 100), 152); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestClipFitsAndIsValid(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Repeat(rapid.String().Draw(t, "text")+"\xff", rapid.IntRange(0, 50).Draw(t, "times"))
		room := rapid.IntRange(0, 400).Draw(t, "room")
		if got := Clip(text, room); len(got) > room || !utf8.ValidString(got) {
			t.Fatalf("Clip gave %d bytes: %q", len(got), got)
		}
	})
}

func TestAround(t *testing.T) {
	for index, want := range map[int]string{0: "abcdefgh…", 10: "…ijklmnop…", 25: "…stuvwxyz"} {
		if got := Around("abcdefghijklmnopqrstuvwxyz", index, 8); got != want {
			t.Errorf("Around index %d = %q, want %q", index, got, want)
		}
	}
}

func TestFileExistsOnlyOnceSomethingIsLeftOut(t *testing.T) {
	text := numbered(1, 1000)
	c := capture(t, text, 100)
	if got := c.Excerpt(len(text)); got != text {
		t.Errorf("Excerpt changed output that fits: %q", got)
	}
	if _, err := os.Stat(filepath.Dir(c.path)); err == nil || c.Saved() {
		t.Error("output that was shown whole was saved")
	}
	c.Excerpt(2000)
	if saved, err := os.ReadFile(c.path); string(saved) != text || !c.Saved() {
		t.Errorf("the file has %d bytes (%v), want %d", len(saved), err, len(text))
	}
}

func TestLongOutput(t *testing.T) {
	text := numbered(1, 100_000)
	want := Clip(text, 2000)
	for _, chunk := range []int{999, remembered - 1, remembered, len(text)} {
		c := capture(t, text, chunk)
		if got := c.Excerpt(2000); got != want {
			t.Errorf("in writes of %d bytes, got\n%s\nwant\n%s", chunk, got, want)
		}
		if saved, _ := os.ReadFile(c.path); string(saved) != text || c.Size() != int64(len(text)) {
			t.Errorf("in writes of %d bytes, saved %d and counted %d of %d", chunk, len(saved), c.Size(), len(text))
		}
	}
}

func TestFileIsCappedAndKeepsTheTrueTail(t *testing.T) {
	for size, whole := range map[int]bool{streamed + 10: true, LargestFile + 1e6: false} {
		text := "first" + strings.Repeat("x", size) + "last"
		saved, err := os.ReadFile(capture(t, text, 32<<10).path)
		if err != nil || len(saved) > LargestFile || !bytes.HasPrefix(saved, []byte("first")) || !bytes.HasSuffix(saved, []byte("last")) {
			t.Errorf("of %d bytes, the file (%d bytes, %v) is too large or lacks an end", size, len(saved), err)
		}
		if (string(saved) == text) != whole || bytes.Contains(saved, []byte("not kept]")) == whole {
			t.Errorf("of %d bytes, the file should be whole: %t, and say so if not", size, whole)
		}
	}
}

func TestBinaryIsDescribed(t *testing.T) {
	c := capture(t, strings.Repeat("\x00\xff\x01a", 1000)+"\nerror: the archive is damaged\n", 100)
	if got, want := c.Excerpt(2000), "[4031 bytes of binary output not shown]\nerror: the archive is damaged\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFailureToSaveIsOnlyMentioned(t *testing.T) {
	c := NewCapture(filepath.Join(os.DevNull, "secret-folder", "1"))
	text := numbered(1, 100_000)
	if n, err := fmt.Fprint(c, text); n != len(text) || err != nil {
		t.Fatalf("Write = %d, %v", n, err)
	}
	got := c.Excerpt(2000)
	if len(got) > 2000 || !strings.HasSuffix(got, "line 100000\n\n[the full output could not be saved: not a directory]") {
		t.Errorf("got %q", got)
	}
	if c.Close() == nil || c.Saved() {
		t.Error("the failure was not reported")
	}
}

func TestConcurrentUse(t *testing.T) {
	c := NewCapture(filepath.Join(t.TempDir(), "1"))
	defer c.Close()
	var writers sync.WaitGroup
	for range 4 {
		writers.Go(func() {
			for range 20 {
				fmt.Fprint(c, strings.Repeat("x", 5000))
				c.Excerpt(2000)
			}
		})
	}
	writers.Wait()
	if info, err := os.Stat(c.path); err != nil || info.Size() != 400_000 {
		t.Errorf("the file is %v (%v), want 400000 bytes", info, err)
	}
}

func BenchmarkCapture200MB(b *testing.B) {
	chunk := []byte(numbered(1, 3000))
	b.SetBytes(200e6)
	b.ReportAllocs()
	for b.Loop() {
		c := NewCapture(filepath.Join(b.TempDir(), "1"))
		for c.Size() < 200e6 {
			_, _ = c.Write(chunk)
		}
		c.Excerpt(30_000)
		c.Close()
	}
}
