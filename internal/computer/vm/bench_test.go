package vm_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/dogged/dogged/internal/computer"
	"github.com/dogged/dogged/internal/computer/vm"
)

// BenchmarkBoot is the first command of a new machine, which includes making its disk.
func BenchmarkBoot(b *testing.B) {
	spec, opts := newSpec(b), options(b)
	spec.State = b.TempDir()
	for b.Loop() {
		c := open(b, spec, opts)
		run(b, c, "true")
		b.StopTimer()
		must(b, c.Close())
		must(b, vm.Remove(spec.State))
		b.StartTimer()
	}
}

// BenchmarkWakeAndSleep counts a wake from Open to the end of the first command.
func BenchmarkWakeAndSleep(b *testing.B) {
	bySize(b, func(b *testing.B, spec computer.Spec, opts vm.Options) {
		var wake, sleep time.Duration
		for b.Loop() {
			began := time.Now()
			c := open(b, spec, opts)
			run(b, c, "true")
			woke := time.Now()
			must(b, c.Close())
			wake, sleep = wake+woke.Sub(began), sleep+time.Since(woke)
		}
		b.ReportMetric(float64(wake.Milliseconds())/float64(b.N), "ms/wake")
		b.ReportMetric(float64(sleep.Milliseconds())/float64(b.N), "ms/sleep")
		b.ReportMetric(float64(len(processes(b, spec.State))), "processes-asleep")
	})
}

// BenchmarkCommand changes one file, which then reaches the host.
func BenchmarkCommand(b *testing.B) {
	bySize(b, func(b *testing.B, spec computer.Spec, opts vm.Options) {
		c := open(b, spec, opts)
		run(b, c, "true")
		for b.Loop() {
			run(b, c, "echo line >>log")
		}
	})
}

// bySize measures with workspaces that the machine already has.
func bySize(b *testing.B, measure func(*testing.B, computer.Spec, vm.Options)) {
	for _, files := range []int{10, 10_000} {
		b.Run(fmt.Sprint(files, " files"), func(b *testing.B) {
			spec, opts := newSpec(b), options(b)
			for i := range files {
				dir := filepath.Join(spec.Dir, fmt.Sprint(i/20))
				must(b, os.MkdirAll(dir, 0o755))
				must(b, os.WriteFile(filepath.Join(dir, fmt.Sprint(i)), make([]byte, 4<<10), 0o644))
			}
			c := open(b, spec, opts)
			run(b, c, "true")
			must(b, c.Close())
			measure(b, spec, opts)
		})
	}
}
