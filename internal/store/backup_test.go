package store_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dogged/dogged/internal/event"
	"github.com/dogged/dogged/internal/store"
	"github.com/dogged/dogged/internal/vault"
)

func backup(t *testing.T, s *store.Store) []byte {
	t.Helper()
	var archive bytes.Buffer
	must(t, s.Backup(t.Context(), &archive))
	return archive.Bytes()
}

func restore(t *testing.T, archive []byte, home string) *store.Store {
	t.Helper()
	must(t, store.Restore(t.Context(), bytes.NewReader(archive), home))
	return open(t, home)
}

func TestBackupAndRestore(t *testing.T) {
	s := open(t, t.TempDir())
	files := snapshot(t, s, t.TempDir(), "a", "a file")
	state := create(t, s, "a", aGoal, files, picture(t, s, "a picture"), message("1", "needle"))
	must(t, vault.Open(s.Home()).Set("TOKEN", "a secret"))
	taken := map[string]bool{
		"outputs/a/1": true, "config.toml": true, "users.json": true, "token": true,
		"server.log": false, "service.json": false, "locks/a": false, "workspaces/a/file": false,
	}
	for name := range taken {
		write(t, filepath.Join(s.Home(), name), "content of "+name)
	}

	home := t.TempDir()
	must(t, open(t, home).Close()) // a home that has been looked at, and has settings
	write(t, filepath.Join(home, "config.toml"), "earlier settings")
	r := restore(t, backup(t, s), home)

	for name, want := range taken {
		wantOnDisk(t, r, "content of "+name, want)
	}
	wantOnDisk(t, r, "a picture", true)
	wantInSnapshot(t, r, files.ID, "a", "a file")
	if got := vault.Open(home).Mask("a secret"); got != "[secret TOKEN]" {
		t.Errorf("the restored vault gave %q", got)
	}
	if names := grep(t, home, "earlier settings"); len(names) != 1 || !strings.HasPrefix(names[0], "before-restore") {
		t.Errorf("the earlier settings are in %v", names)
	}
	must(t, r.Append(t.Context(), batch(state, message("2", "thimble"))))
	for _, text := range []string{"needle", "thimble"} {
		if found, _ := search(t, r, store.Query{Text: text}); found != "a" {
			t.Errorf("%q found %q", text, found)
		}
	}
	if names := grep(t, home, "thimble"); !slices.Contains(names, "dogged.db-wal") {
		t.Errorf("a new event went to %v, want the write-ahead log", names)
	}
	must(t, r.Delete(t.Context(), "a"))
	wantOnDisk(t, r, "needle", false)
}

func TestBackupWhileSessionsWrite(t *testing.T) {
	s, dir := open(t, t.TempDir()), t.TempDir()
	a, b := create(t, s, "a", aGoal), create(t, s, "b", aGoal)
	var archives [5]bytes.Buffer
	done := make(chan error, 1)
	go func() {
		var err error
		for i := range archives {
			err = errors.Join(err, s.Backup(t.Context(), &archives[i]))
		}
		done <- err
	}()
	for i := 0; len(done) == 0; i++ {
		name := fmt.Sprint(i)
		must(t, s.Append(t.Context(), batch(a, picture(t, s, name)), batch(b, snapshot(t, s, dir, name, "file"))))
	}
	must(t, <-done)

	for _, archive := range archives {
		r := restore(t, archive.Bytes(), t.TempDir())
		if a, b := load(t, r, "a"), load(t, r, "b"); a.Seq != b.Seq {
			t.Errorf("the backup cut a transaction: %d and %d events", a.Seq, b.Seq)
		}
		for e, err := range r.Events(t.Context(), "a", 2) {
			must(t, err)
			_, err = r.Blob(e.Body.(event.Told).Images[0].Blob)
			must(t, err)
		}
		for e, err := range r.Events(t.Context(), "b", 2) {
			must(t, err)
			wantInSnapshot(t, r, e.Body.(event.Snapshotted).ID, "0", "file")
		}
	}
}

type member struct {
	tar.Header
	content string
}

func file(name, content string) member {
	return member{tar.Header{Name: name, Size: int64(len(content))}, content}
}

func pack(t *testing.T, members ...member) []byte {
	t.Helper()
	var data bytes.Buffer
	zipped := gzip.NewWriter(&data)
	archive := tar.NewWriter(zipped)
	for _, m := range members {
		must(t, archive.WriteHeader(&m.Header))
		_, err := archive.Write([]byte(m.content))
		must(t, err)
	}
	must(t, errors.Join(archive.Close(), zipped.Close()))
	return data.Bytes()
}

func TestRestoreRefusesBadArchives(t *testing.T) {
	s, outside := open(t, t.TempDir()), t.TempDir()
	create(t, s, "a", message("1", "planted"))
	good := backup(t, s)
	flipped := slices.Clone(good)
	flipped[len(good)-6] ^= 1 // in the checksum
	exec(t, s, "PRAGMA user_version = 999")
	manifest := file("dogged-backup", "format 1\n")

	for name, test := range map[string]struct {
		archive []byte
		want    string
	}{
		"empty":            {nil, "not a whole backup"},
		"cut in half":      {good[:len(good)/2], "not a whole backup"},
		"cut at the end":   {good[:len(good)-1], "not a whole backup"},
		"altered":          {flipped, "checksum"},
		"another archive":  {pack(t, file("config.toml", "planted")), "no manifest"},
		"no database":      {pack(t, manifest, file("config.toml", "planted")), "no database"},
		"damaged database": {pack(t, manifest, file("dogged.db", strings.Repeat("planted", 1000))), "not a whole backup"},
		"newer format":     {pack(t, file("dogged-backup", "format 10\n")), "upgrade"},
		"newer layout":     {backup(t, s), "upgrade"},
		"path upward":      {pack(t, manifest, file("blobs/../../../../planted", "planted")), "does not belong"},
		"absolute path":    {pack(t, manifest, file(outside+"/planted", "planted")), "does not belong"},
		"unknown file":     {pack(t, manifest, file("service.json", "planted")), "does not belong"},
		"link":             {pack(t, manifest, member{Header: tar.Header{Name: "blobs", Typeflag: tar.TypeSymlink, Linkname: outside}}), "does not belong"},
	} {
		home := filepath.Join(outside, name)
		write(t, filepath.Join(home, "config.toml"), "earlier settings")
		err := store.Restore(t.Context(), bytes.NewReader(test.archive), home)
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", name, err, test.want)
		}
		settings, _ := os.ReadFile(filepath.Join(home, "config.toml"))
		if planted := grep(t, outside, "planted"); len(planted) > 0 || string(settings) != "earlier settings" {
			t.Errorf("%s: the restore left %v, and the settings %q", name, planted, settings)
		}
	}
}

func TestRestoreRefusesAHomeInUse(t *testing.T) {
	used, served := open(t, t.TempDir()), open(t, t.TempDir())
	create(t, used, "a")
	release, err := served.Serve(t.Context())
	must(t, err)
	defer func() { must(t, release()) }()
	for s, want := range map[*store.Store]string{used: "has sessions", served: "stop it first"} {
		err := store.Restore(t.Context(), bytes.NewReader(backup(t, used)), s.Home())
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	load(t, used, "a")
}
