//go:build linux

// Bench measures what Dogged adds to a model's own time, beside other coding
// agents, all against one scripted model. docs/performance.md gives the method.
//
//	go run ./bench -peers DIR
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
	"slices"
	"strings"
	"syscall"
)

// options are the flags, all of them handed on into the sandbox.
type options struct {
	peers, dogged, scratch string
	only                   string
	runs                   int
	isolated               bool
}

func main() {
	log.SetFlags(0)
	var o options
	flag.StringVar(&o.peers, "peers", "", "the npm `prefix` that holds the other agents")
	flag.StringVar(&o.dogged, "dogged", "", "measure this `binary` instead of building one")
	flag.StringVar(&o.only, "only", "", "measure only these `agents`, separated by commas: "+strings.Join(agentNames(), ", "))
	flag.IntVar(&o.runs, "runs", 3, "short runs for each agent")
	flag.StringVar(&o.scratch, "scratch", "", "work in this `folder`, and keep it")
	flag.BoolVar(&o.isolated, "isolated", false, "set by the benchmark when it starts itself in new namespaces")
	flag.Parse()

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	run := prepare
	if o.isolated {
		run = measure
	}
	err := run(ctx, o)
	stop()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && !o.isolated {
		os.Exit(exit.ExitCode()) // The isolated half has said why.
	}
	if err != nil {
		log.Fatal("bench: ", err)
	}
}

// prepare does what needs the user's environment, then starts the program
// again without it.
func prepare(ctx context.Context, o options) error {
	chosen, err := choose(o)
	if err != nil {
		return err
	}
	if o.scratch == "" {
		if o.scratch, err = newScratch(); err != nil {
			return err
		}
		defer os.RemoveAll(o.scratch)
	}
	if o.dogged == "" && slices.ContainsFunc(chosen, func(a agent) bool { return a.subject }) {
		o.dogged = filepath.Join(o.scratch, "dogged")
		if err := build(ctx, o.dogged); err != nil {
			return err
		}
	}
	args := []string{"-isolated", "-only", o.only, "-runs", fmt.Sprint(o.runs)}
	for name, path := range map[string]string{"-peers": o.peers, "-dogged": o.dogged, "-scratch": o.scratch} {
		if path, err = filepath.Abs(path); err != nil {
			return err
		}
		args = append(args, name, path)
	}
	return runIsolated(ctx, args)
}

// newScratch avoids the temporary folder, where Codex refuses to live, and
// which may be in memory, where an fsync would be free.
func newScratch() (string, error) {
	cache, err := os.UserCacheDir()
	if err == nil {
		err = os.MkdirAll(cache, 0o700)
	}
	if err != nil {
		return "", fmt.Errorf("%w: name a folder with -scratch", err)
	}
	return os.MkdirTemp(cache, "dogged-bench-")
}

func build(ctx context.Context, binary string) error {
	log.Print("building dogged")
	cmd := exec.CommandContext(ctx, "go", "build", "-o", binary, "github.com/dogged/dogged/cmd/dogged")
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("dogged does not build (run the benchmark inside its repository):\n%s", out)
	}
	return nil
}

// measure runs every trial and prints the report. The agents take turns at the
// short runs, so that a change in the machine's load falls on all of them.
func measure(ctx context.Context, o options) error {
	if err := raiseLoopback(); err != nil {
		return err
	}
	chosen, err := choose(o)
	if err != nil {
		return err
	}
	results := make([]result, len(chosen))
	for _, w := range workloads(o.runs) {
		for i, a := range chosen {
			if a.sandboxed && w != short {
				continue
			}
			log.Printf("%s: %s", a.name, w.name)
			s, err := runTrial(ctx, o, a, w)
			if err != nil && (w != flood || a.subject) {
				return fmt.Errorf("%s, %s: %w", a.name, w.name, err)
			}
			results[i].agent = a
			if err != nil {
				// A peer may well die of the flood. The other figures stand.
				log.Printf("%s, %s: %v", a.name, w.name, err)
				continue
			}
			results[i].add(w, s)
		}
	}
	if !report(os.Stdout, results) {
		return errors.New("a target was missed")
	}
	return nil
}
