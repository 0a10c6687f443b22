package chat

import (
	"os"
	"testing"

	"github.com/dogged/dogged/internal/event"
)

func TestSavedFileStaysInTheFolderAndReplacesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	equal(t, os.Symlink("elsewhere", "link"), nil)
	for _, c := range [][2]string{
		{"a.txt", "a.txt"},
		{"a.txt", "a-2.txt"},
		{"../a.txt", "a-3.txt"},
		{`..\..\b`, "b"},
		{"/tmp/c", "c"},
		{".envrc", "envrc"},
		{"..", "file"},
		{"", "file-2"},
		{"link", "link-2"},
	} {
		file, err := createNew(c[0])
		if err != nil {
			t.Fatal(err)
		}
		equal(t, file.Name(), c[1])
		equal(t, file.Close(), nil)
	}
}

func TestOnlyPathsOfFilesCountAsDropped(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	equal(t, os.WriteFile("a b", nil, 0o600), nil)
	equal(t, os.WriteFile("c", nil, 0o600), nil)
	spaced := `@"` + dir + `/a b" `
	for pasted, want := range map[string]string{
		dir + "/a b\n":                    spaced,
		"file://" + dir + "/a%20b":        spaced,
		"'" + dir + "/a b' " + dir + "/c": spaced + "@" + dir + "/c ",
		"see " + dir + "/c":               "",
		dir:                               "",
		"c":                               "",
		"":                                "",
	} {
		got, ok := dropped(pasted)
		equal(t, []any{got, ok}, []any{want, want != ""})
	}
	equal(t, mentioned("read @c, then @c. Mail me@c or @nobody"), []string{"c"})
}

func TestHistoryComesFromTheLog(t *testing.T) {
	var h history
	h.replay(event.Commanded{Text: "/plan"})
	h.replay(event.MessageReceived{Text: "hello"})
	h.replay(event.MessageReceived{Text: "/goal clear", From: event.Person{Outside: event.Mail}})
	var walked []string
	for _, by := range []int{-1, -1, +1, +1} {
		text, _ := h.walk("unsent", by)
		walked = append(walked, text)
	}
	equal(t, walked, []string{"hello", "/plan", "hello", "unsent"})
}
