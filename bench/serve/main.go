// Serve measures the real server: at rest with many sessions, waking a long one,
// with many at work, and woken by triggers. docs/performance.md gives the method.
//
//	go run ./bench/serve
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// A trial takes its figures on a rig of its own.
type trial struct {
	name    string
	measure func(context.Context, *rig) ([]figure, error)
}

var trials = []trial{{"rest", atRest}, {"wake", waking}, {"crowd", crowd}, {"webhook", webhooks}, {"months", months}}

// figure is a measurement, which must be under its target if it has one.
type figure struct {
	name, unit    string
	value, target float64
}

func main() {
	log.SetFlags(0)
	binary := flag.String("dogged", "", "measure this `binary` instead of building one")
	only := flag.String("only", "", "run only this `trial`: rest, wake, crowd, webhook or months")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, *binary, *only)
	stop()
	if err != nil {
		log.Fatal("bench: ", err)
	}
}

func run(ctx context.Context, binary, only string) error {
	chosen := slices.DeleteFunc(trials, func(t trial) bool { return only != "" && t.name != only })
	if len(chosen) == 0 {
		return fmt.Errorf("%q is not a trial; see -help", only)
	}
	if runtime.GOOS != "linux" {
		return errors.New("run this on Linux, since it reads /proc")
	}
	scratch, err := newScratch()
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if binary == "" {
		log.Print("building dogged")
		binary = filepath.Join(scratch, "dogged")
		if out, err := exec.CommandContext(ctx, "go", "build", "-o", binary, "github.com/dogged/dogged/cmd/dogged").CombinedOutput(); err != nil {
			return fmt.Errorf("dogged does not build (run the benchmark inside its repository):\n%s", out)
		}
	}
	var figures []figure
	for _, t := range chosen {
		log.Print("measuring: ", t.name)
		r := newRig(binary, filepath.Join(scratch, t.name))
		taken, err := t.measure(ctx, r)
		if err := errors.Join(err, r.close()); err != nil {
			return fmt.Errorf("%s: %w", t.name, err)
		}
		figures = append(figures, taken...)
	}
	return report(figures)
}

// newScratch avoids the temporary folder, which may be in memory, where an fsync would be free.
func newScratch() (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(cache, 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(cache, "dogged-bench-")
}

func report(figures []figure) (err error) {
	fmt.Println("| figure | measured | target |\n|---|---|---|")
	for _, f := range figures {
		target := ""
		if f.target > 0 {
			target = fmt.Sprintf("under %g%s", f.target, f.unit)
			if f.value >= f.target {
				target, err = target+": missed", errors.New("a target was missed")
			}
		}
		fmt.Printf("| %s | %.3g%s | %s |\n", f.name, f.value, f.unit, target)
	}
	return err
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }
