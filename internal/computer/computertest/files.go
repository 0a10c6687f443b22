package computertest

import (
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"
	"testing/iotest"
)

func (f *fixture) write(name, content string) {
	f.Helper()
	f.must(f.c.WriteFile(name, strings.NewReader(content), 0o644))
}

func (f *fixture) wantFile(name, want string) {
	f.Helper()
	if got, err := f.read(name); got != want || err != nil {
		f.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

func (f *fixture) wantListing(dir, want string) {
	f.Helper()
	entries, err := f.c.ReadDir(dir)
	f.must(err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if got := strings.Join(names, " "); got != want {
		f.Errorf("%s lists %q, want %q", dir, got, want)
	}
}

func testFiles(f *fixture) {
	f.must(f.c.WriteFile("new/folder/script", strings.NewReader("#!/bin/sh\necho hello"), 0o750))
	f.wantOutput("new/folder/script", "hello\n")
	info, err := f.c.Stat("new/folder/script")
	f.must(err)
	if info.Mode() != 0o750 {
		f.Errorf("mode %v, want 0750", info.Mode())
	}

	f.run("printf text >new/b; : >new/a")
	f.wantFile("new/b", "text")
	f.wantFile(path.Join(f.c.Dir(), "new/b"), "text")
	f.wantListing("new", "a b folder")

	if f.c.Remove("new/folder") == nil {
		f.Error("Remove deleted a folder that was not empty")
	}
	f.must(f.c.Remove("new/folder/script"))
	f.must(f.c.Remove("new/folder"))
	f.wantListing("new", "a b")
}

func testMissingFiles(f *fixture) {
	errs := map[string]error{"Remove": f.c.Remove("missing")}
	_, errs["Open"] = f.c.Open("missing")
	_, errs["Stat"] = f.c.Stat("missing")
	_, errs["Lstat"] = f.c.Lstat("missing")
	_, errs["ReadDir"] = f.c.ReadDir("missing")
	_, errs["ReadLink"] = f.c.ReadLink("missing")
	for method, err := range errs {
		if !errors.Is(err, fs.ErrNotExist) {
			f.Errorf("%s = %v, want fs.ErrNotExist", method, err)
		}
	}
}

func testAtomicWrite(f *fixture) {
	f.write("file", "old")
	broken := io.MultiReader(strings.NewReader("half"), iotest.ErrReader(io.ErrUnexpectedEOF))
	if f.c.WriteFile("file", broken, 0o644) == nil {
		f.Error("WriteFile succeeded with a broken reader")
	}
	f.wantFile("file", "old")
	f.wantListing(".", "file")
}

func testLinks(f *fixture) {
	f.must(f.c.Symlink("../real/file", "links/first"))
	f.must(f.c.Symlink("links/first", "second"))
	for _, content := range []string{"created through dangling links", "replaced"} {
		f.write("second", content)
		f.wantFile("real/file", content)
	}
	if target, err := f.c.ReadLink("second"); target != "links/first" {
		f.Errorf("ReadLink = %q, %v, want the link to be kept", target, err)
	}
	if info, err := f.c.Lstat("second"); err != nil || info.Mode().Type() != fs.ModeSymlink {
		f.Errorf("Lstat = %v, %v, want a link", info, err)
	}
	f.must(f.c.Remove("second"))
	f.wantFile("links/first", "replaced")

	f.must(f.c.Symlink("loop", "loop"))
	if f.c.WriteFile("loop", strings.NewReader(""), 0o644) == nil {
		f.Error("WriteFile succeeded through a loop of links")
	}
}

func testIrregularFiles(f *fixture) {
	f.run("mkfifo pipe; mkdir folder")
	for _, name := range []string{"pipe", "folder"} {
		if _, err := f.read(name); err == nil {
			f.Errorf("the %s was opened", name)
		}
		if f.c.WriteFile(name, strings.NewReader(""), 0o644) == nil {
			f.Errorf("the %s was replaced", name)
		}
	}
}
