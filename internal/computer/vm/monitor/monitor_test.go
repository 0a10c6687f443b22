package monitor

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func fakeConfig(t *testing.T) (context.Context, Config) {
	dir := filepath.Join(t.TempDir(), strings.Repeat("too long for a socket ", 5))
	program, err := os.Executable()
	must(t, err)
	must(t, os.Mkdir(dir, 0o700))
	for _, name := range []string{DiskFile, InitramfsFile, "kernel"} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte("\x7fELF"), 0o600))
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	return ctx, Config{Dir: dir, Program: program, Kernel: filepath.Join(dir, "kernel"), MemoryMiB: 512, CPUs: 2}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestFirecrackerSleepsAndWakes(t *testing.T) {
	ctx, c := fakeConfig(t)
	start, want := Monitor.Boot, ""
	for _, word := range []string{"one", "two", "three"} {
		m := Firecracker(c)
		t.Cleanup(m.Stop)
		link, err := start(m, ctx)
		must(t, err)
		var greeting, memory string
		fmt.Fprintln(link, word)
		_, err = fmt.Fscan(link, &greeting, &memory)
		if want += word; greeting != "hello" || memory != want {
			t.Fatalf("the guest said %q and remembers %q (%v), want %q", greeting, memory, err, want)
		}
		must(t, link.Close())
		must(t, m.Snapshot(ctx))
		if m.(*firecracker).cmd.ProcessState == nil {
			t.Error("the process outlived the snapshot")
		}
		start = Monitor.Restore
		must(t, os.Rename(c.Dir, c.Dir+word))
		c.Dir += word
	}
}

func TestFirecrackerSaysWhyItRefuses(t *testing.T) {
	ctx, c := fakeConfig(t)
	must(t, os.WriteFile(c.Kernel, []byte("a bzImage"), 0o600))
	m := Firecracker(c)
	defer m.Stop()
	if _, err := m.Boot(ctx); err == nil || !strings.Contains(err.Error(), "PUT /boot-source: The kernel file is not an ELF") {
		t.Errorf("Boot = %v", err)
	}
}

func TestAMonitorThatExitsIsNotWaitedFor(t *testing.T) {
	for name, open := range map[string]func(Config) Monitor{"Firecracker": Firecracker, "QEMU": QEMU} {
		ctx, c := fakeConfig(t)
		c.Program = filepath.Join(c.Dir, "broken")
		must(t, os.WriteFile(c.Program, []byte("#!/bin/sh\necho no KVM here >&2"), 0o700))
		m := open(c)
		_, err := m.Boot(ctx)
		if m.Stop(); err == nil || ctx.Err() != nil || m.LastWords() != "no KVM here" {
			t.Errorf("%s: Boot = %v, after %q", name, err, m.LastWords())
		}
	}
}
