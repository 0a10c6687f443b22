package chat

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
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

func TestHistoryOutlivesTheChatAndStaysBounded(t *testing.T) {
	file := filepath.Join(t.TempDir(), "new", "history")
	h := loadHistory(file)
	for i := range 2*remembered + 1 {
		equal(t, h.add(fmt.Sprint("line\n", i)), nil)
	}
	long, _ := os.ReadFile(file)
	h = loadHistory(file)
	short, _ := os.ReadFile(file)
	equal(t, len(short) < len(long)*2/3, true)

	older, _ := h.walk("unsent", -1)
	newer, _ := h.walk(older, +1)
	equal(t, []string{older, newer}, []string{fmt.Sprint("line\n", 2*remembered), "unsent"})
}
