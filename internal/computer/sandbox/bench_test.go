package sandbox_test

import (
	"fmt"
	"io"
	"io/fs"
	"path"
	"testing"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/computer/host"
	"github.com/dogged/dogged/internal/computer/sandbox"
)

// compare measures the host beside each back end, with this machine's toolchains in view.
func compare(b *testing.B, measure func(*testing.B, *box, func() computer.Computer)) {
	for _, name := range append([]string{"host"}, backends()...) {
		b.Run(name, func(b *testing.B) {
			backend := name
			if name == "host" {
				backend = backends()[0]
			}
			x := newBox(b, backend)
			x.borrowToolchains()
			measure(b, x, func() (c computer.Computer) {
				var err error
				if name == "host" {
					c, err = host.Open(host.Options{Dir: x.spec.Dir, Session: x.spec.Session, Env: x.spec.Env})
				} else {
					c, err = sandbox.OpenOn(backend, x.spec)
				}
				x.must(err)
				return c
			})
		})
	}
}

func BenchmarkCommand(b *testing.B) {
	compare(b, func(b *testing.B, x *box, open func() computer.Computer) {
		x.c = open()
		defer x.c.Close()
		x.want("echo warm", "warm")
		for b.Loop() {
			x.want("echo hello", "hello")
		}
	})
}

// BenchmarkOpen opens a computer, runs one command and closes it.
func BenchmarkOpen(b *testing.B) {
	compare(b, func(b *testing.B, x *box, open func() computer.Computer) {
		for b.Loop() {
			x.c = open()
			x.want("echo hello", "hello")
			x.must(x.c.Close())
		}
	})
}

// BenchmarkWalk lists 10,000 files in 500 folders with their information, as a snapshot
// of an unchanged workspace does. BenchmarkRead also reads them, as the first one does.
func BenchmarkWalk(b *testing.B) { benchmarkTree(b, false) }

func BenchmarkRead(b *testing.B) { benchmarkTree(b, true) }

func benchmarkTree(b *testing.B, read bool) {
	const files = 10_000
	compare(b, func(b *testing.B, x *box, open func() computer.Computer) {
		for i := range files {
			x.write(fmt.Sprintf("workspace/%d/%d.go", i/20, i), "package p\n")
		}
		x.c = open()
		defer x.c.Close()
		x.want("echo warm", "warm")
		for b.Loop() {
			if seen := x.walk(".", read); seen != files {
				b.Fatalf("saw %d files", seen)
			}
		}
	})
}

func (b *box) walk(dir string, read bool) (files int) {
	entries, err := b.c.ReadDir(dir)
	b.must(err)
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if entry.IsDir() {
			files += b.walk(name, read)
			continue
		}
		files++
		_, err := entry.Info()
		if b.must(err); read {
			var file fs.File
			file, err = b.c.Open(name)
			b.must(err)
			_, err = io.Copy(io.Discard, file)
			b.must(err)
			file.Close()
		}
	}
	return files
}
